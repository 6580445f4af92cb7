import {
  Burger,
  Button,
  Group,
  type MantineColorScheme,
  NativeSelect,
  useMantineColorScheme,
} from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useChange, useSession } from '../api/hooks.ts';
import { useWaiting, WAITING_LIMIT } from '../approvals/waiting.ts';
import { Brand } from '../ui/layout.tsx';
import { Refused } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { sentenceOf } from '../ui/words.ts';
import type { Section } from './sections.ts';

const topOf = (path: string): string | undefined => path.split('/')[1];

function WaitingCount(): ReactNode {
  const { calls, inbox } = useWaiting();
  const count = (calls.data?.items.length ?? 0) + (inbox.data?.items.length ?? 0);
  return (
    count > 0 && (
      <span className="status" data-tone="wait" title="Waiting for an answer">
        {count < WAITING_LIMIT ? count : `${WAITING_LIMIT}+`}
      </span>
    )
  );
}

function Account(): ReactNode {
  const { name, roles, owners } = useSession();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const signOut = useChange('endSession', () => location.assign('/console/'));
  const standing = roles.map((role) => (role === 'owner' ? `owner (${owners.join(', ')})` : role));
  return (
    <div className="account stack tight">
      <div>
        <b>
          <Written text={name} />
        </b>
        <div className="dim small">Role: {standing.join(', ')}</div>
      </div>
      <Group gap="xs" grow>
        <NativeSelect
          size="xs"
          aria-label="Appearance"
          value={colorScheme}
          onChange={({ target }) => setColorScheme(target.value as MantineColorScheme)}
          data={['auto', 'light', 'dark'].map((value) => ({ value, label: sentenceOf(value) }))}
        />
        <Button size="xs" variant="default" onClick={() => signOut.mutate({})}>
          Sign out
        </Button>
      </Group>
      <Refused error={signOut.error} />
    </div>
  );
}

export function Sidebar({ sections }: { sections: Section[] }): ReactNode {
  const [here] = useLocation();
  const [opened, { toggle, close }] = useDisclosure();
  return (
    <header className="sidebar" data-opened={opened}>
      <Group justify="space-between" className="sidebar-top">
        <Brand />
        <Burger
          hiddenFrom="md"
          size="sm"
          aria-label="Menu"
          aria-expanded={opened}
          opened={opened}
          onClick={toggle}
        />
      </Group>
      <nav aria-label="Sections">
        {sections.map(({ label, icon, pages }) => (
          <Link
            key={label}
            href={pages[0][0]}
            className="nav-link"
            aria-current={pages.some(([path]) => topOf(path) === topOf(here)) ? 'page' : undefined}
            onClick={close}
          >
            <svg viewBox="0 0 20 20" aria-hidden>
              <path d={icon} />
            </svg>
            {label}
            {label === 'Approvals' && <WaitingCount />}
          </Link>
        ))}
      </nav>
      <Account />
    </header>
  );
}
