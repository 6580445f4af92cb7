import { Button, Group } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Input, Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { Dialog } from '../parts/dialog.tsx';
import { AgentInput } from '../parts/filters.tsx';
import { ConnectionLink, LinkIf } from '../parts/links.tsx';
import { Form } from '../ui/form.tsx';
import { Facts } from '../ui/layout.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { pathOf } from './words.ts';

export type Pair = Input<'canCall'>;

const STOPPED =
  'An agreement covers the two, but their connection was suspended or revoked. It can be reinstated on its page.';

function Answer({
  from,
  to,
  allowed,
  reason,
  explanation,
  agreement,
  connectionId,
}: Pair & Output<'canCall'>): ReactNode {
  return (
    <>
      <Notice
        tone={allowed ? 'good' : 'bad'}
        title={`${from} may ${allowed ? '' : 'not '}call ${to}`}
      >
        <Written text={reason === 'pair_stopped' ? STOPPED : explanation} />
        {allowed && ' Each message is still judged by the terms and guardrails.'}
      </Notice>
      <Facts
        of={{
          Agreement: agreement && (
            <LinkIf to={pathOf(agreement)} needs="showAgreement" about={{ name: agreement }}>
              {agreement}
            </LinkIf>
          ),
          Connection: connectionId && <ConnectionLink id={connectionId} />,
        }}
      />
    </>
  );
}

/** The gate's own answer for two agents. */
export function PairCheck({ initial, onClose }: { initial: Pair; onClose: () => void }): ReactNode {
  const [pair, setPair] = useState(initial);
  const isAsked = pair.from !== '';
  const query = useRead('canCall', pair, { fresh: true, enabled: isAsked });
  return (
    <Dialog onClose={onClose} title="May one agent call another?" size={560}>
      <Form onSubmit={({ from = '', to = '' }) => setPair({ from, to })}>
        <div className="pair-of-fields">
          <AgentInput name="from" label="Caller" required defaultValue={pair.from} />
          <AgentInput name="to" label="Callee" required defaultValue={pair.to} />
        </div>
        {isAsked && <Loaded query={query}>{(answer) => <Answer {...pair} {...answer} />}</Loaded>}
        <Group justify="end" gap="xs">
          <Button variant="default" onClick={onClose} data-autofocus={isAsked || undefined}>
            Done
          </Button>
          <Button type="submit">Check</Button>
        </Group>
      </Form>
    </Dialog>
  );
}
