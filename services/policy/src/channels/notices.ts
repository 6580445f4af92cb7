import type { ChannelEvent, PolicyEvent } from '@handfast/contracts';

export type Facts = Record<string, string>;

/** What a channel is told of one event: ids, DIDs and times, and nothing that a caller wrote. */
export interface Notice {
  /** The type of the event in the log. */
  event: Noticed['type'];
  time: string;
  facts: Facts;
}

type DataOf<Type> = Extract<PolicyEvent, { type: Type }>['data'];

interface Kind<Data> {
  type: ChannelEvent;
  facts(data: Data): Facts;
  /** The agents whose owners are told, or an owner by name. Channels for no owner are told all. */
  audience(data: Data): { agents?: (string | null)[]; owner?: string | null };
  /** Given the facts, with hosted agents' names in place of their DIDs. */
  sentence(named: Facts): string;
  /** The console's page on which to act. */
  page(named: Facts): string;
}

const call = ({
  decisionId,
  taskId,
  connectionId,
  caller,
  callee,
}: DataOf<'PrincipalNotified'>): Facts => ({ decisionId, taskId, connectionId, caller, callee });
const toCallee = ({ callee }: { callee: string }) => ({ agents: [callee] });
const toAgent = ({ agent }: { agent: string }) => ({ agents: [agent] });
const agentPage = ({ agent }: Facts): string => `/agents/${agent}`;
const connectionPage = ({ connectionId = '' }: Facts): string =>
  `/connections/${encodeURIComponent(connectionId)}`;

function kindsOf<Types extends PolicyEvent['type']>(kinds: {
  [Type in Types]: Kind<DataOf<Type>>;
}): typeof kinds {
  return kinds;
}

/** Every event that channels are told of. */
export const KINDS = kindsOf({
  ApprovalRequested: {
    type: 'approval.requested',
    facts: (data) => ({ ...call(data), expiresAt: data.expiresAt }),
    audience: toCallee,
    sentence: ({ caller, callee }) => `A call from ${caller} to ${callee} awaits approval.`,
    page: ({ decisionId }) => `/approvals/${decisionId}`,
  },
  PrincipalNotified: {
    type: 'call.notified',
    facts: call,
    audience: toCallee,
    sentence: ({ caller, callee }) => `${caller} has called ${callee}.`,
    page: ({ decisionId }) => `/audit/${decisionId}`,
  },
  PairingReceived: {
    type: 'pairing.requested',
    facts: ({ agent, kind }) => ({ agent, kind }),
    audience: toAgent,
    sentence: ({ agent, kind }) =>
      kind === 'request' ? `Someone asks to pair with ${agent}.` : `${agent} is invited to pair.`,
    page: () => '/approvals',
  },
  ConnectionExpiring: {
    type: 'connection.expiring',
    facts: ({ connectionId, caller, callee, expiresAt }) => ({
      connectionId,
      caller,
      callee,
      expiresAt,
    }),
    audience: ({ caller, callee }) => ({ agents: [caller, callee] }),
    sentence: ({ caller, callee, expiresAt }) =>
      `The terms on which ${caller} calls ${callee} expire at ${expiresAt}.`,
    page: connectionPage,
  },
  ApiKeyExpiring: {
    type: 'key.expiring',
    facts: ({ id, agent, expiresAt }) => ({ keyId: id, ...(agent && { agent }), expiresAt }),
    audience: ({ agent, owner }) => ({ agents: [agent], owner }),
    sentence: ({ keyId, agent, expiresAt }) =>
      `The API key ${keyId}${agent ? ` of ${agent}` : ''} expires at ${expiresAt}.`,
    page: () => '/access',
  },
  RuntimeCardChanged: {
    type: 'card.changed',
    facts: ({ agent }) => ({ agent }),
    audience: toAgent,
    sentence: ({ agent }) =>
      `The runtime behind ${agent} has changed its card. Callers see the old one until it is refreshed.`,
    page: agentPage,
  },
  RuntimeFailing: {
    type: 'runtime.failing',
    facts: ({ agent, reason }) => ({ agent, reason }),
    audience: toAgent,
    sentence: ({ agent, reason }) => `Calls to the runtime behind ${agent} are failing: ${reason}.`,
    page: agentPage,
  },
  SealingStopped: {
    type: 'ledger.alarm',
    facts: ({ status }) => ({ status }),
    audience: () => ({}),
    sentence: ({ status }) =>
      status === 'behind'
        ? "This gateway's ledger is behind, so new calls are refused until it catches up."
        : "This gateway's ledger does not extend what it has signed, and signs no more.",
    page: () => '/audit',
  },
  LedgerAlarmRaised: {
    type: 'ledger.alarm',
    facts: ({ origin, status }) => ({ origin, status }),
    audience: () => ({}),
    sentence: ({ origin, status }) =>
      `The ledger ${origin}, which this gateway witnesses, is ${status}.`,
    page: () => '/audit/witnesses',
  },
  PartnerKeyChanged: {
    type: 'ledger.alarm',
    facts: ({ connectionId, agent, partner, was, now }) => ({
      status: 'key_changed',
      connectionId,
      agent,
      partner,
      was,
      now,
    }),
    audience: toAgent,
    sentence: ({ agent, partner }) =>
      `The owner of ${partner}, a partner of ${agent}, has a new key that the old one has not vouched for.`,
    page: connectionPage,
  },
});

export type Noticed = Extract<PolicyEvent, { type: keyof typeof KINDS }>;

export const kindOf = (type: Noticed['type']): Kind<Noticed['data']> => KINDS[type];
