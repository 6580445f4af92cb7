import type {
  AuditItem,
  IdentityEvent,
  LedgerAction,
  PolicyEvent,
  ReadEvent,
  RegistryEvent,
  TaskEvent,
} from '@handfast/contracts';
import { actorNameOf } from '../parts/actor-names.ts';
import { countOf, sentenceOf } from '../ui/words.ts';

type Recorded =
  | IdentityEvent
  | RegistryEvent
  | PolicyEvent
  | ReadEvent
  | LedgerAction
  | Extract<TaskEvent, { type: 'TaskFinished' | 'TaskErased' }>;

type DataOf<Type> = Extract<Recorded, { type: Type }>['data'];

/** What a record says, in a few words and then a few more. */
export type Line = [title: string, detail?: string | false | null];

/** How a DID and a time are shown. */
export interface Wording {
  name: (did: string) => string;
  time: (at: string) => string;
}

const joined = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(' · ');

const labelsOf = (labels: Record<string, string> = {}): string =>
  Object.entries(labels)
    .map(([name, value]) => `${name}=${value}`)
    .join(', ');

const groupOf = ({ owner, names, labels }: DataOf<'AgreementSet'>['agents']): string =>
  `${names?.join(', ') ?? 'agents'} of ${owner}${labels ? ` with ${labelsOf(labels)}` : ''}`;

const bySide = ({ by }: { by: string }): string | false => by === 'partner' && 'By the partner';

const SETTLED = {
  approved: 'Held call approved',
  refused: 'Held call refused',
  expired: 'Held call lapsed',
  withdrawn: 'Held call withdrawn',
};

const LINES: {
  [Type in Recorded['type']]: (data: DataOf<Type>, wording: Wording) => Line;
} = {
  CallDecided: ({ decision, reason, observed, underWay }) => [
    underWay ? 'Work under way' : 'Call',
    observed
      ? `Would be denied: ${sentenceOf(observed.reason).toLowerCase()}`
      : decision === 'deny' && sentenceOf(reason),
  ],
  RefusalsCounted: ({ count, reason, underWay }) => [
    underWay ? 'More work under way' : countOf(count, 'more call'),
    sentenceOf(reason),
  ],
  TaskFinished: ({ state, reason }) => [
    state === 'TASK_STATE_REJECTED' && reason ? 'Task closed undelivered' : 'Task ended',
    reason && sentenceOf(reason),
  ],
  TasksRead: ({ count, method, taskIds, unnamed = 0 }) => [
    `${countOf(count, 'read')} by ${method}`,
    taskIds.length + unnamed > 0 && `${countOf(taskIds.length + unnamed, 'task')} shown`,
  ],
  ApprovalRequested: ({ expiresAt }, { time }) => [
    'Approval asked for',
    `Until ${time(expiresAt)}`,
  ],
  ApprovalSettled: ({ outcome }) => [SETTLED[outcome]],
  PrincipalNotified: () => ['Owner told of a call'],

  TaskErased: () => ["Task's content erased"],
  InputsErased: ({ positions, only }) => [
    only ? 'Messages erased' : "Decisions' inputs erased",
    `Of ${countOf(positions.length, 'decision')}`,
  ],
  ReadsErased: ({ positions }) => ['Sources erased', `Of ${countOf(positions.length, 'read')}`],
  LegalHoldPlaced: ({ connectionId }) => ['Legal hold placed', !connectionId && 'On everything'],
  LegalHoldReleased: ({ connectionId }) => [
    'Legal hold released',
    !connectionId && 'On everything',
  ],
  OwnerFrozen: () => ['Owner frozen', 'All of its agents are suspended'],
  OwnerUnfrozen: () => ["Owner's freeze lifted"],
  PartnerFrozen: () => ['Partner frozen', 'All connections with it are suspended'],
  PartnerUnfrozen: () => ["Partner's freeze lifted"],

  ConnectionProposed: ({ terms, agreement }) => [
    terms.replaces ? 'Renewal proposed' : 'Connection proposed',
    agreement ? `From version ${agreement.version} of ${agreement.name}` : terms.purpose,
  ],
  ConnectionAccepted: ({ line, consent, unattended }) => [
    line ? 'Renewal accepted' : 'Connection accepted',
    consent ? "By the caller's own call" : unattended && 'By the gateway itself',
  ],
  ConnectionSuspended: (data) => [
    'Connection suspended',
    joined(bySide(data), data.frozen && 'By a freeze', data.carried && 'As the one it renews was'),
  ],
  ConnectionResumed: (data) => ['Connection resumed', bySide(data)],
  ConnectionRevoked: (data, { time }) =>
    data.successor || data.reason.startsWith('superseded_by:')
      ? [
          'Connection renewed',
          data.overlapUntil && `Its bearer works until ${time(data.overlapUntil)}`,
        ]
      : ['Connection revoked', joined(sentenceOf(data.reason), bySide(data))],
  ConnectionReinstated: () => ['Connection reinstated', 'Agreements apply to its agents again'],
  ConnectionExpiring: ({ expiresAt }, { time }) => ['Connection about to expire', time(expiresAt)],
  RenewalSet: ({ renew }) => [
    renew === 'auto' ? 'Set to renew itself' : 'Set to be renewed by hand',
  ],
  RenewalBegun: () => ['Renewal begun', 'The old terms are still in force'],
  BearerDisclosed: () => ['Bearer shown'],
  BearerRetired: ({ overlapUntil }, { time }) => [
    'Bearer rotated',
    overlapUntil ? `The old one works until ${time(overlapUntil)}` : 'The old one stopped at once',
  ],
  PartnerInformed: () => ['Partner told of a change'],
  PartnerKeyFollowed: () => ["Partner's new key followed", 'The old key vouched for it'],
  PartnerKeyChanged: ({ compromised }) => [
    "Partner's key changed",
    joined('Nothing vouches for the new one', compromised && 'The old one is said to have leaked'),
  ],
  PairingRequested: ({ peer }, { name }) => ['Asked to pair', `With ${name(peer)}`],
  PairingReceived: ({ kind }) => [
    kind === 'request' ? 'Request to pair received' : 'Invitation received',
  ],
  InboxItemDismissed: ({ kind }) => [`${sentenceOf(kind)} dismissed`],
  PeerAdded: ({ peer }, { name }) => ['Peer added', name(peer)],

  AgreementSet: ({ version, agents, peers }) => [
    version > 1 ? `Agreement changed to version ${version}` : 'Agreement made',
    `Lets ${groupOf(peers)} call ${groupOf(agents)}`,
  ],
  AgreementRemoved: () => ['Agreement removed'],
  ObservingStarted: ({ until }, { time }) => ['Observing started', `Until ${time(until)}`],
  ObservingEnded: () => ['Observing ended', 'All is enforced again'],
  GuardrailSet: ({ version, agent, observe }, { name }) => [
    observe ? 'Guardrail observed' : 'Guardrail enforced',
    `Version ${version}, on ${agent ? name(agent) : 'all agents'}`,
  ],
  GuardrailRemoved: () => ['Guardrail removed'],
  ScopesImported: ({ scopes }) => [
    `${countOf(scopes.length, 'scope')} imported`,
    scopes.map(({ id }) => id).join(', '),
  ],
  ScopeRemoved: () => ['Scope removed'],
  IssuerSet: (data) => ['Issuer trusted', `${data.issuer}, for ${data.for}`],
  IssuerRemoved: () => ['Issuer removed'],
  IdentityAdded: ({ sub, issuer }) => ['Identity added', `${sub} of ${issuer}`],
  IdentityRemoved: ({ sub, issuer }) => ['Identity removed', `${sub} of ${issuer}`],
  ChannelSet: ({ format, owner, events }) => [
    'Channel set',
    joined(
      sentenceOf(format),
      `For ${owner ?? 'every owner'}`,
      `${countOf(events.length, 'kind')} of event`,
    ),
  ],
  ChannelRemoved: () => ['Channel removed'],

  OwnerCreated: () => ['Owner created'],
  AgentAdded: ({ owner, labels }) => [
    'Agent added',
    joined(`Owned by ${owner.name}`, labelsOf(labels)),
  ],
  AgentLabelled: ({ labels }) => ['Labels changed', labelsOf(labels) || 'It has none now'],
  AgentRefreshed: () => ['Card or runtime changed'],
  RepresentationSigned: () => ['Owner vouched for its agent'],
  RuntimeCardChanged: () => ["Runtime's card differs", 'The agent has yet to be refreshed'],
  RuntimeFailing: ({ reason }) => ['Runtime failing', sentenceOf(reason)],
  AgentRegistered: () => ['Agent registered'],
  AgentTransferred: () => ["Agent moved to its owner's new key"],
  AgentStatusChanged: ({ from, frozen, pruned, reasonCode, basis }) => [
    'Status changed',
    joined(
      `Was ${sentenceOf(from).toLowerCase()}`,
      frozen && 'Its owner is frozen',
      pruned && 'Its file no longer lists it',
      reasonCode && sentenceOf(reasonCode),
      basis,
    ),
  ],
  CardPublished: ({ publication }) => ['Card published', sentenceOf(publication.disclosureClass)],
  PublicationWithdrawn: () => ['Card unpublished'],
  GrantIssued: ({ terms }) => ['Grant recorded', `To ${terms.subject.agent}`],
  GrantStatusChanged: ({ id }) => ['Grant changed', id],
  RecognitionChanged: ({ recognition }) => ['Recognition changed', sentenceOf(recognition.status)],
  InventoryChanged: ({ add, remove }) => [
    'File applied',
    `${countOf(add.length, 'note')} of what it made added, and ${remove.length} removed`,
  ],

  ApiKeyCreated: ({ role, label, owner, agent }, { name }) => [
    'API key created',
    joined(label, sentenceOf(role), owner, agent && name(agent)),
  ],
  ApiKeyRevoked: () => ['API key revoked'],
  ApiKeyExpiring: ({ expiresAt }, { time }) => ['API key about to expire', time(expiresAt)],
  SessionStarted: ({ roles, linkedBy }) => [
    'Signed in',
    joined(`As ${roles.join(', ')}`, linkedBy && `By a link from ${actorNameOf(linkedBy)}`),
  ],
  SessionEnded: () => ['Session ended'],
  AgentKeyRotated: ({ retiresAt }, { time }) => [
    "Agent's key rotated",
    `The old one ends ${time(retiresAt)}`,
  ],
  OwnerKeyRotated: ({ compromised }) => [
    "Owner's key rotated",
    compromised && 'The old one had leaked',
  ],
  OwnerRotationFinished: () => ["Owner's rotation finished", 'Nothing rests on the old key'],
  GatewayInitialized: ({ publicUrl }) => ['Gateway set up', publicUrl],
  GatewayKeyCreated: ({ purpose }) => ["Gateway's key created", sentenceOf(purpose)],
  GatewayKeyRotated: ({ purpose }) => ["Gateway's key rotated", sentenceOf(purpose)],
  RewrapStarted: () => ['Move to a new master key begun'],
  RewrapFinished: ({ secrets }) => [
    'Master key replaced',
    `${countOf(secrets, 'secret')} sealed again`,
  ],
  EngineChanged: ({ handfast, cedar }) => [
    'Version in use',
    `Handfast ${handfast}, Cedar ${cedar}`,
  ],

  ExportClosed: ({ count }) => ['Export sealed', countOf(count, 'record')],
  RecordsArchived: ({ start, end, file }) => [
    `${countOf(end - start, 'record')} archived`,
    `In ${file}`,
  ],
  ProjectionsRebuilt: () => ['Tables rebuilt'],
  LedgerKeyRotated: () => ["Ledger's key rotated"],
  OriginDeclared: ({ previous }) => ['Ledger goes on under a new origin', `It was ${previous}`],
  SealingStopped: ({ status }) => [
    'Sealing stopped',
    status === 'forked' ? 'The ledger does not extend what it signed' : 'The ledger is behind',
  ],
  WitnessAdded: () => ['Witness added'],
  WitnessRemoved: () => ['Witness removed'],
  LogWatched: () => ['Began to witness a ledger'],
  LogUnwatched: () => ['Ceased to witness a ledger'],
  WatchedKeyChanged: () => ["Witnessed ledger's key changed"],
  WatchedOriginChanged: ({ newOrigin }) => ['Witnessed ledger has a new origin', newOrigin],
  LedgerAlarmRaised: ({ status }) => [
    status === 'forked' ? 'Witnessed ledger has forked' : 'Witnessed ledger has lost records',
    'It does not extend what was cosigned',
  ],
};

/** A later release may have written a type that this one does not know. */
export function lineOf({ type, data }: Pick<AuditItem, 'type' | 'data'>, wording: Wording): Line {
  const known = LINES as Partial<Record<string, (data: unknown, wording: Wording) => Line>>;
  return known[type]?.(data, wording) ?? [sentenceOf(type)];
}
