import type { ListedPeer } from '@handfast/contracts';
import { Checkbox, NativeSelect, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Disclosure } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';

/** How a runtime or a peer is reached. It holds no secret. */
export type Reach = ListedPeer['reach'];

const AUTHENTICATIONS = [
  { value: 'none', label: 'None' },
  { value: 'secret', label: 'A token or API key' },
  { value: 'oauth', label: 'OAuth client credentials' },
];

const KEPT = 'Stored. Leave it empty to keep it';

function authenticationOf(reach?: Reach): string {
  if (reach?.oauth) return 'oauth';
  return reach?.hasCredential ? 'secret' : 'none';
}

function Authentication({ now }: { now?: Reach }): ReactNode {
  const [kind, setKind] = useState(authenticationOf(now));
  const isStored = kind === authenticationOf(now);
  return (
    <>
      <NativeSelect
        name="authentication"
        label="Authentication"
        data={AUTHENTICATIONS}
        value={kind}
        onChange={({ target }) => setKind(target.value)}
        description={kind === 'none' && !isStored && 'The stored credential will be removed.'}
      />
      {kind === 'oauth' && (
        <>
          <TextInput
            name="oauthTokenUrl"
            label="Token URL"
            required
            defaultValue={now?.oauth?.tokenUrl}
          />
          <div className="pair-of-fields">
            <TextInput
              name="oauthClientId"
              label="Client id"
              required
              defaultValue={now?.oauth?.clientId}
            />
            <TextInput
              name="oauthScopes"
              label="OAuth scopes"
              placeholder="None"
              defaultValue={now?.oauth?.scopes.join(' ')}
            />
          </div>
        </>
      )}
      {kind !== 'none' && (
        <TextInput
          key={kind}
          name="credential"
          type="password"
          autoComplete="new-password"
          label="Credential"
          required={!isStored}
          placeholder={isStored ? KEPT : undefined}
          description={[
            kind === 'oauth' && "The client's secret.",
            isStored
              ? 'Give it again if the host, token URL or CA changes.'
              : 'It is stored encrypted, and never shown again.',
          ]
            .filter(Boolean)
            .join(' ')}
        />
      )}
      {kind === 'secret' && (
        <TextInput
          name="credentialHeader"
          label="Header"
          defaultValue={now?.credentialHeader}
          placeholder="As its card says, or else a bearer"
        />
      )}
    </>
  );
}

interface PemProps {
  name: string;
  label: string;
  isStored?: boolean;
  /** Labels, by the name of each field. */
  fields: Record<string, string>;
}

function Pems({ name, label, isStored = false, fields }: PemProps): ReactNode {
  const [isOn, setOn] = useState(isStored);
  return (
    <>
      <Checkbox name={name} label={label} checked={isOn} onChange={() => setOn(!isOn)} />
      {isOn &&
        Object.entries(fields).map(([field, what]) => (
          <Textarea
            key={field}
            name={field}
            label={what}
            required={!isStored}
            placeholder={isStored ? KEPT : '-----BEGIN …'}
            classNames={{ input: 'code' }}
            autoComplete="off"
            spellCheck={false}
            rows={3}
          />
        ))}
    </>
  );
}

/** `reachOf` reads these. A webhook has no endpoint apart from its URL. */
export function ReachFields({ now, isWebhook }: { now?: Reach; isWebhook?: boolean }): ReactNode {
  return (
    <>
      <Authentication now={now} />
      <Disclosure label={isWebhook ? 'TLS and headers' : 'TLS, endpoint and headers'}>
        <Pems
          name="hasCa"
          label="Trust a private CA"
          isStored={now?.hasCa}
          fields={{ ca: 'CA certificate' }}
        />
        <Pems
          name="hasCert"
          label="Show a client certificate"
          isStored={now?.hasClientCertificate}
          fields={{ cert: 'Client certificate', key: 'Private key' }}
        />
        {!isWebhook && (
          <TextInput
            name="endpoint"
            label="Endpoint"
            defaultValue={now?.endpoint}
            placeholder="Where its card says"
          />
        )}
        <TextInput
          name="forwardHeaders"
          label="Callers' headers to pass on"
          defaultValue={now?.forwardHeaders?.join(', ')}
          placeholder="None"
        />
      </Disclosure>
    </>
  );
}

function credentialOf({ oauth, hasCredential, credentialHeader: header }: Reach): string {
  if (oauth) return `OAuth client ${oauth.clientId} at ${oauth.tokenUrl}`;
  if (!hasCredential) return 'None';
  return header ? `Stored, and sent in ${header}` : 'Stored';
}

/** In words, by label. What is not set is empty. */
export function factsOfReach(reach: Reach): Record<string, string | undefined> {
  const tls = [reach.hasCa && 'Private CA', reach.hasClientCertificate && 'Client certificate'];
  return {
    Credential: credentialOf(reach),
    'OAuth scopes': reach.oauth?.scopes.join(' '),
    TLS: tls.filter(Boolean).join(' · '),
    'Passes on': reach.forwardHeaders?.join(', '),
  };
}

/** What was found that may keep calls from working. */
export function Warnings({ of = [] }: { of?: string[] }): ReactNode {
  return of.map((warning) => (
    <Notice key={warning} tone="wait">
      <Written text={warning} />
    </Notice>
  ));
}
