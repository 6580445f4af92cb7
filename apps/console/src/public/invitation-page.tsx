import type { InvitationPreview } from '@handfast/contracts';
import { Button, Group, TextInput } from '@mantine/core';
import { useHash, useLocalStorage } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { CompareFingerprints, Identity } from '../consent/identity.tsx';
import { Terms } from '../consent/terms.tsx';
import { type Fields, Form } from '../ui/form.tsx';
import { Disclosure, Panel, Solo } from '../ui/layout.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { Copyable } from '../ui/text.tsx';
import { shellWordOf } from '../ui/words.ts';
import { consoleOriginOf } from './console-address.ts';
import { CLOSINGS, usePreview } from './preview.ts';

function Commands({ hasGateway }: { hasGateway: boolean }): ReactNode {
  const given = `${shellWordOf(location.href)}${hasGateway ? '' : ' --key KEY_FILE'}`;
  return (
    <>
      <Copyable label="Command to accept" text={`handfast pair accept ${given}`} />
      <Copyable label="Command to decline" text={`handfast pair decline ${given}`} />
    </>
  );
}

function Handover(): ReactNode {
  const [known, remember] = useLocalStorage({
    key: 'handfast-console',
    defaultValue: '',
    getInitialValueInEffect: false,
  });
  const [problem, setProblem] = useState<string>();

  function open({ address = '' }: Fields): void {
    const origin = consoleOriginOf(address);
    if (!origin) return setProblem('Give a web address, such as http://127.0.0.1:8081.');
    remember(origin);
    location.assign(`${origin}/console/invitation${location.hash}`);
  }

  return (
    <Form onSubmit={open}>
      <p>
        Your answer needs your signature, so you accept, grant back or decline in your own console.
      </p>
      <TextInput
        name="address"
        required
        label="Your console's address"
        placeholder="http://127.0.0.1:8081"
        description="This browser remembers it."
        defaultValue={known}
        error={problem}
      />
      <Group>
        <Button type="submit">Continue in my console</Button>
      </Group>
      <Disclosure label="Use the command line instead">
        <Commands hasGateway />
      </Disclosure>
    </Form>
  );
}

function Invitation({ preview }: { preview: InvitationPreview }): ReactNode {
  const { isOpen, closedAs, audience, proposer } = preview;
  return (
    <>
      {closedAs && (
        <Notice tone="wait" title="This invitation is closed">
          {CLOSINGS[closedAs]}
        </Notice>
      )}
      <Panel title="What is offered">
        <Terms
          terms={preview}
          withoutExpiry={!isOpen}
          facts={{ 'Your agent': <code>{audience}</code>, 'May call': <code>{proposer.did}</code> }}
        />
      </Panel>
      <Panel title="Who offers it">
        <Identity party={proposer} />
        <CompareFingerprints />
      </Panel>
      {isOpen && (
        <Panel title="Your answer">
          {audience.startsWith('did:key:') ? (
            <>
              <p>Your answer needs a signature by your key, so you give it on the command line.</p>
              <Commands hasGateway={false} />
            </>
          ) : (
            <Handover />
          )}
        </Panel>
      )}
    </>
  );
}

export function InvitationPage(): ReactNode {
  const [hash] = useHash({ getInitialValueInEffect: false });
  const preview = usePreview(hash.slice(1));
  return (
    <Solo
      title="An invitation to pair"
      lead={preview.data?.isOpen && 'Nothing is agreed until you sign these terms too.'}
    >
      <Loaded query={preview}>{(found) => <Invitation preview={found} />}</Loaded>
    </Solo>
  );
}
