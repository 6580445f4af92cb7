import type { Exposed } from '@handfast/admin-api';
import type { Bus } from '@handfast/bus';
import {
  type Connection,
  ListHostedAgents,
  ListApiKeys,
  ListChannels,
  ListConnections,
  ListIssuers,
  ListPeerSecrets,
  ListPushSecrets,
  type SecretKind,
} from '@handfast/contracts';
import { everyItemOf } from './pages.ts';

/** `signedAgain` are the connections that a new key has signed, whose bearers the thief never had. */
type Finder = (bus: Bus, signedAgain: Set<string>) => Promise<Exposed[]>;

function remedyFor(connection: Connection, signedAgain: Set<string>): string {
  const { connectionId, partner, subject, bearerRetiredAt } = connection;
  if (partner === subject) return 'Ask the partner to replace the bearer that we call it with.';
  if (signedAgain.has(connectionId))
    return 'Its old bearer has stopped. If its caller used one, give it the new one from `handfast connection token`.';
  return bearerRetiredAt && Date.parse(bearerRetiredAt) <= Date.now()
    ? 'Its bearer has stopped. It has another once both owners have signed its renewal.'
    : 'Its bearer STILL WORKS. Run `handfast connection rotate`, and give the caller the new one.';
}

/** By kind, so that a new kind of secret cannot be stored without being listed here. */
const FINDERS: Record<SecretKind, Finder> = {
  async credential(bus) {
    const agents = await everyItemOf((page) => bus.call(ListHostedAgents, page));
    const peers = await bus.call(ListPeerSecrets, {});
    return [
      ...agents
        .filter(({ runtime }) => runtime?.hasCredential || runtime?.hasClientCertificate)
        .map(({ name }) => ({
          kind: 'runtime',
          name,
          remedy:
            'Revoke its credential or client certificate at the runtime, and give the new one to `handfast agent refresh`.',
        })),
      ...peers.map(({ agent, url }) => ({
        kind: 'peer',
        name: `${url} for ${agents.find(({ did }) => did === agent)?.name ?? agent}`,
        remedy:
          'Have the peer revoke its credential or client certificate, and give the new one to `handfast peer add`.',
      })),
    ];
  },

  async bearer(bus, signedAgain) {
    const live = await Promise.all(
      (['active', 'suspended'] as const).map((status) =>
        everyItemOf((page) => bus.call(ListConnections, { ...page, status })),
      ),
    );
    return live
      .flat()
      .filter(({ kind }) => kind !== 'local')
      .map((connection) => ({
        kind: 'bearer',
        name: connection.connectionId,
        remedy: remedyFor(connection, signedAgain),
      }));
  },

  async channel(bus) {
    const channels = await everyItemOf((page) => bus.call(ListChannels, page));
    const remedy =
      "Replace its secret, or Slack's URL, and give the new one to `handfast channel set`.";
    return channels.map(({ name }) => ({ kind: 'channel', name, remedy }));
  },

  async issuer(bus) {
    const issuers = await everyItemOf((page) => bus.call(ListIssuers, page));
    const remedy =
      'Revoke the bearer that fetches its keys, and give the new one to `handfast issuer set`.';
    return issuers.flatMap(({ name, hasBearer }) =>
      hasBearer ? { kind: 'issuer', name, remedy } : [],
    );
  },

  async push(bus) {
    const remedy = "Tell the connection's caller to replace the secrets in its push configs.";
    return (await bus.call(ListPushSecrets, {})).map((name) => ({ kind: 'push', name, remedy }));
  },
};

/** Only their digests are stored. But the master key makes sign-in links, and so could make these. */
const apiKeys: Finder = async (bus) => {
  const keys = await everyItemOf((page) => bus.call(ListApiKeys, page));
  const remedy =
    'It was not exposed, but the thief could make keys. Revoke it unless you know who made it.';
  return keys.flatMap(({ id: name, status }) =>
    status === 'active' ? { kind: 'api-key', name, remedy } : [],
  );
};

/** What a thief of the master key and the database has, and the gateway cannot replace by itself. */
export async function findExposed(bus: Bus, signedAgain: Set<string>): Promise<Exposed[]> {
  const finders = [...Object.values(FINDERS), apiKeys];
  return (await Promise.all(finders.map((find) => find(bus, signedAgain)))).flat();
}
