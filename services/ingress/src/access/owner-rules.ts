import { type InputOf, type Route, ROUTES } from '@handfast/admin-api';
import { readAcceptance, readInvitation } from '@handfast/arp';
import {
  AGENT_ROLES,
  ExplainDecision,
  GetAgreement,
  GetApiKey,
  GetApproval,
  GetChannel,
  GetConnection,
  GetInboxItem,
  GetTaskTimeline,
  OpenExport,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Holdings, keeperOf } from './holdings.ts';

/** Throws, or lets the request through with whatever members it gives added to the input. */
type Rule<Input> = (own: Holdings, input: Input) => Promise<object | void> | object | void;

const anyone: Rule<object> = () => {};
const narrowed: Rule<object> = (own) => ({ among: own.dids });
/** Policy compares them with the owners that an agreement or a channel names, in the step that changes it. */
const asOwners: Rule<object> = ({ owners }) => ({ owners });
const ownAgent: Rule<{ agent: string }> = (own, { agent }) => own.assertAgent(agent);
const ownCaller: Rule<{ from: string }> = (own, { from }) => own.assertAgent(from);

const ownObserved: Rule<{ agent?: string }> = async (own, { agent }) => {
  if (agent) await own.assertAnyNamed(agent);
  return { among: own.dids, owners: own.owners };
};

const eitherParty: Rule<{ connectionId: string }> = (own, { connectionId }) =>
  own.assertConnection(connectionId);

// The caller's owner must not be able to lift what the callee's has suspended.
const keeper: Rule<{ connectionId: string }> = (own, { connectionId }) =>
  own.assertConnection(connectionId, keeperOf);

const invited: Rule<{ invitation: string }> = (own, { invitation }) =>
  own.assertAny(readInvitation(invitation).audience);

const ownInboxItem: Rule<{ id: string }> = async (own, { id }) =>
  own.assertAny((await own.bus.call(GetInboxItem, { id })).agent);

const ownApproval: Rule<{ id: string }> = async (own, { id }) =>
  own.assertConnection((await own.bus.call(GetApproval, { id })).connectionId, keeperOf);

const ownScope: Rule<{ owner?: string }> = ({ owners }, { owner }) => {
  if (!owner || !owners.includes(owner))
    throw new HandfastError('not_permitted', `The owner must be ${owners.join(' or ')}.`);
};

const OWNERS_KINDS = ['agent', 'identity', 'agreement', 'connection', 'peer', 'channel'];

type Rules = { [Name in keyof typeof ROUTES]?: Rule<InputOf<(typeof ROUTES)[Name]>> };

const RULES: Rules = {
  addAgent({ owners }, { name, owner = owners.length === 1 ? owners[0] : undefined }) {
    // Such a name would be believed here before the partner who really has that domain.
    if (name.includes('.'))
      throw new HandfastError('not_permitted', 'Only an admin can give an agent a domain name.');
    if (owner && owners.includes(owner)) return { owner };
    throw new HandfastError('not_permitted', `The owner must be ${owners.join(' or ')}.`);
  },
  listAgents: narrowed,
  listOwners: narrowed,
  showAgent: ownAgent,
  showStanding: ownAgent,
  refreshAgent: ownAgent,
  labelAgent: ownAgent,
  showAgentKeys: ownAgent,
  rotateAgentKey: ownAgent,
  addHolderSignatures: ownAgent,
  listRuntimes: narrowed,
  showRuntime: ownAgent,

  listIssuers: anyone,
  showIssuer: anyone,
  listIdentities: narrowed,
  addIdentity: ownAgent,
  removeIdentity: ownAgent,
  createApiKey(own, { role, agent, tenant }) {
    if (AGENT_ROLES.includes(role) && agent && !tenant) return own.assertAgent(agent);
    const message =
      'An owner may make only an agent or worker key, for an agent of their own and with no tenant.';
    throw new HandfastError('not_permitted', message);
  },
  listApiKeys: ({ dids, owners }) => ({ among: dids, owners }),
  revokeApiKey: narrowed,

  showInventory: ownScope,
  findInInventory: ownScope,
  changeInventory(own, { owner, add, remove }) {
    // An admin's run for this owner would believe the note, and prune or bring back the thing.
    const item = [...add, ...remove].find(({ kind }) => !OWNERS_KINDS.includes(kind));
    if (item)
      throw new HandfastError('not_permitted', `Only an admin can note the kind ${item.kind}.`);
    return ownScope(own, { owner });
  },
  pruneAgent: ownAgent,
  pruneConnection: keeper,
  comparePeer: ownAgent,

  proposeConnection: ownAgent,
  draftConnection: ownAgent,
  requestPairing: ownAgent,
  followRequest: anyone,
  inspectParty: anyone,
  reviewInvitation(own, { invitation }) {
    const { subject, audience } = readInvitation(invitation);
    own.assertAny(subject, audience);
  },
  acceptInvitation: invited,
  declineInvitation: invited,
  completeConnection: (own, { acceptance }) =>
    own.assertConnection(readAcceptance(acceptance).token.connection_id, keeperOf),
  listInbox: narrowed,
  showInboxItem: ownInboxItem,
  dismissInboxItem: ownInboxItem,

  listConnections: narrowed,
  showConnection: eitherParty,
  showLine: eitherParty,
  connectionInvitation: keeper,
  connectionUsage: eitherParty,
  connectionToken: (own, { connectionId }) =>
    own.assertConnection(connectionId, ({ audience }) => audience),
  setRenewal: keeper,
  async rotateConnection(own, { connectionId }) {
    const { subject, audience } = await own.bus.call(GetConnection, { connectionId });
    own.assertAny(subject, audience);
    return { withholdsBearer: !own.dids.includes(audience) };
  },
  suspendConnection: keeper,
  resumeConnection: keeper,
  revokeConnection: eitherParty,

  listAgreements: asOwners,
  showAgreement: asOwners,
  setAgreement: asOwners,
  removeAgreement: asOwners,
  previewAgreement: asOwners,
  listTeams: asOwners,
  showCallGrid: asOwners,
  stopObserving: ownAgent,
  listObserved: ownObserved,
  suggestAgreements: ownObserved,
  listChannels: asOwners,
  showChannel: asOwners,
  setChannel: asOwners,
  changeChannel: asOwners,
  removeChannel: asOwners,
  testChannel: asOwners,
  reinstateConnection: keeper,
  async canCall(own, { from, to }) {
    await own.assertAnyNamed(from, to);
    return { owners: own.owners };
  },

  addPeer: ownAgent,
  listPeers: ownAgent,
  sendCall: ownCaller,
  showCall: ownCaller,

  listApprovals: narrowed,
  showApproval: ownApproval,
  approveCall: ownApproval,
  refuseCall: ownApproval,
  listNotifications: narrowed,

  listTasks: (own, input) =>
    input.connection ? own.assertConnection(input.connection) : narrowed(own, input),
  async showTask(own, { id }) {
    const { caller, callee } = await own.bus.call(GetTaskTimeline, { id });
    own.assertAny(caller, callee);
  },

  listRecords: narrowed,
  proveRecord: narrowed,
  summarise: narrowed,
  async explainDecision(own, { id }) {
    const { caller, callee } = await own.bus.call(ExplainDecision, { id });
    own.assertAny(caller, callee);
  },
  closeExport: (own, { connection }) => own.assertConnection(connection),
  readExport: async (own, { id }) =>
    own.assertConnection((await own.bus.call(OpenExport, { id })).scope.connectionId),
  showSealing: anyone,
  showLedgerKey: anyone,

  getSession: anyone,
  checkPermissions: anyone,
  endSession: anyone,
  getStatus: anyone,
  listScopes: anyone,
  showScope: anyone,
  validatePolicy: anyone,

  // The registry's own visibility rule applies to these.
  listPublications: anyone,
  searchPublications: anyone,
  resolveAgent: narrowed,
  listObservations: narrowed,
  showSnapshot: narrowed,
  listRegistryEvents: anyone,
};

const ownChannel: Rule<{ name: string }> = ({ bus, owners }, { name }) =>
  bus.call(GetChannel, { name, owners });

const writtenAgreement: Rule<{ name: string }> = async (own, { name }) =>
  ownScope(own, (await own.bus.call(GetAgreement, { name })).agents);

/** Where a rule leaves the judgement to a service, how to learn it beforehand for a thing that exists. */
const FORESIGHTS: Rules = {
  showChannel: ownChannel,
  setChannel: ownChannel,
  changeChannel: ownChannel,
  removeChannel: ownChannel,
  testChannel: ownChannel,
  showAgreement: ({ bus, owners }, { name }) => bus.call(GetAgreement, { name, owners }),
  setAgreement: (own, about) =>
    Object.keys(about).includes('name')
      ? writtenAgreement(own, about)
      : ownScope(own, about.agents),
  previewAgreement: writtenAgreement,
  removeAgreement: writtenAgreement,
  revokeApiKey: ({ bus, dids }, { id }) => bus.call(GetApiKey, { id, among: dids }),
};

function byRoute(rules: Rules): Map<Route, Rule<object>> {
  return new Map(
    Object.entries(rules).map(([name, rule]) => [
      ROUTES[name as keyof typeof ROUTES],
      rule as Rule<object>,
    ]),
  );
}

const [RULE_OF, FORESIGHT_OF] = [byRoute(RULES), byRoute(FORESIGHTS)];

/** Keeps an owner to their own agents. A route that has no rule is refused. */
export async function narrowForOwner(route: Route, own: Holdings, input: object): Promise<object> {
  const rule = RULE_OF.get(route);
  if (!rule) throw new TypeError(`${route.path} admits owners, and has no rule for them.`);
  return { ...input, ...(await rule(own, input)) };
}

/** Throws if an owner's request about this thing would be refused as another's. */
export async function assertOwnerMay(route: Route, own: Holdings, about: object): Promise<void> {
  await narrowForOwner(route, own, about);
  await FORESIGHT_OF.get(route)?.(own, about);
}
