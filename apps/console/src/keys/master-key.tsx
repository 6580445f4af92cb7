import type { MasterKeyStatus } from '@handfast/contracts';
import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { countOf } from '../ui/words.ts';

function Advice({ rewrap, previous }: MasterKeyStatus): ReactNode {
  if (rewrap === 'needed')
    return (
      <Notice tone="wait">
        The data is still under the previous master key. Keep that key until you have rewrapped.
      </Notice>
    );
  if (rewrap === 'unfinished')
    return (
      <Notice tone="wait">A rewrap is under way, or was cut off. Rewrap again to finish it.</Notice>
    );
  if (previous.length === 0) return null;
  return (
    <Notice tone="good">
      The previous key can go from the settings. Only backups from before the rewrap need it.
      {previous.some((key) => key.startsWith('vault:')) &&
        ' Signing keys that were made in Vault need Vault until they are rotated.'}
    </Notice>
  );
}

function Rewrap({ isReplaceable }: MasterKeyStatus): ReactNode {
  return (
    <Action
      operation="rewrap"
      label="Rewrap"
      title="Seal every stored secret again"
      button={SMALL}
      input={({ newKey }) => ({ newKey: Boolean(newKey) })}
      outcome={({ secrets, masterKey }) => (
        <p>
          Sealed {countOf(secrets, 'secret')} again, under <code>{masterKey}</code>.
        </p>
      )}
    >
      <p>
        Calls go on meanwhile. Backups from before now need the master key that they were made
        under.
      </p>
      {isReplaceable ? (
        <Checkbox name="newKey" label="Make a new master key first, in the data folder" />
      ) : (
        <p>
          To change the master key itself, first restart the gateway with the new and the old one.
        </p>
      )}
    </Action>
  );
}

export function MasterKeyPanel(): ReactNode {
  const query = useRead('showMasterKey', {});
  return (
    <Panel title="Master key" actions={query.data && <Rewrap {...query.data} />}>
      <Loaded query={query}>
        {(status) => (
          <>
            <p className="dim">It seals every private key and credential that is stored.</p>
            <Facts
              of={{
                'In use': <code>{status.masterKey}</code>,
                Previous: status.previous.length > 0 && <code>{status.previous.join(', ')}</code>,
              }}
            />
            <Advice {...status} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
