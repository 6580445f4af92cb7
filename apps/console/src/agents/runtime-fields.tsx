import type { HostedAgent } from '@handfast/contracts';
import { NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { type Reach, ReachFields } from './reach.tsx';

const KINDS = [
  { value: 'a2a', label: 'An A2A agent at a URL' },
  { value: 'webhook', label: 'A webhook' },
  { value: 'worker', label: 'Workers that fetch its tasks' },
];
const NONE = { value: 'none', label: 'Nothing: it only makes calls' };

export const reachOfAgent = ({ runtime, given }: HostedAgent): Reach | undefined =>
  runtime ? { ...runtime, credentialHeader: given.credentialHeader } : undefined;

/** For a new agent, or to change one. `runtimeOf` reads these. */
export function RuntimeFields({ agent }: { agent?: HostedAgent }): ReactNode {
  const [kind, setKind] = useState<string>(agent?.runtime?.kind ?? 'a2a');
  return (
    <>
      <NativeSelect
        name="kind"
        label="Answered by"
        data={agent ? KINDS : [...KINDS, NONE]}
        value={kind}
        onChange={({ target }) => setKind(target.value)}
      />
      {(kind === 'a2a' || kind === 'webhook') && (
        <>
          <TextInput
            name={kind === 'a2a' ? 'upstream' : 'webhook'}
            label="URL"
            required
            defaultValue={agent?.given.address}
            placeholder="http://127.0.0.1:9000"
            description="The gateway connects to it. Callers never learn it."
          />
          <ReachFields now={agent && reachOfAgent(agent)} isWebhook={kind === 'webhook'} />
        </>
      )}
    </>
  );
}
