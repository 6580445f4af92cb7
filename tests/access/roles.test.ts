import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { listen } from '../support/listener.ts';
import { messageOf, send } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { operationsOf } from './operations.ts';

let gateway: SharedGateway;
let agent: SdkAgent;
let receiver: Awaited<ReturnType<typeof listen>>;
let operations: Awaited<ReturnType<typeof operationsOf>>;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
  receiver = await listen((_, response) => response.end());
  operations = await operationsOf(gateway.adminUrl);
});
afterAll(() => Promise.all([agent.stop(), receiver.stop()]));

const words = (text: string) => text.trim().split(/\s+/);
const keyOf = async (scope: object) => (await gateway.api('/v1/api-keys', scope)).key as string;

const SELF = 'getSession endSession checkPermissions';
const REGISTRY =
  'listPublications searchPublications resolveAgent listObservations showSnapshot listRegistryEvents';
const CATALOG = 'getStatus listScopes showScope validatePolicy showSealing showLedgerKey';
const READS = `listAgents showAgent showAgentKeys listRuntimes showRuntime inspectParty
  reviewInvitation listInbox showInboxItem listConnections showConnection connectionUsage
  listApprovals showApproval listNotifications listTasks showTask listRecords proveRecord
  explainDecision summarise closeExport readExport
  listAgreements showAgreement canCall listObserved suggestAgreements
  previewAgreement listTeams showCallGrid
  listApiKeys showInventory findInInventory comparePeer
  listChannels showChannel
  listOwners listPeers showStanding
  showLine
  listIssuers showIssuer listIdentities`;

/** Written out here, so that a change to a route's roles has to be made twice. */
const ALLOWED: Record<string, string> = {
  auditor: `${SELF} ${REGISTRY} ${CATALOG} ${READS} listSessions tryDraft listEvents
    showMasterKey listGatewayKeys showOwnerKey listFreezes
    listArchives listLegalHolds listGuardrails showGuardrail listGuardrailVersions listGrants getGrant
    showWitnessKey listWitnesses showWitnessedCheckpoint listWatchedLogs
    evaluateAuthority getExecutionReceipt listRecognitions`,
  owner: `${SELF} ${REGISTRY} ${CATALOG} ${READS} addAgent refreshAgent rotateAgentKey
    addIdentity removeIdentity setChannel changeChannel testChannel removeChannel
    createApiKey revokeApiKey changeInventory pruneAgent pruneConnection
    addHolderSignatures proposeConnection draftConnection requestPairing acceptInvitation
    declineInvitation completeConnection dismissInboxItem connectionToken suspendConnection
    resumeConnection revokeConnection addPeer sendCall showCall approveCall refuseCall
    stopObserving labelAgent setAgreement removeAgreement reinstateConnection
    connectionInvitation followRequest
    setRenewal rotateConnection`,
  approver: `${SELF} getStatus showConnection listApprovals showApproval approveCall refuseCall`,
  publisher: `${SELF} ${REGISTRY} evaluateAuthority publishCard withdrawPublication retireAgent
    setAgentStatus`,
  reader: `${SELF} ${REGISTRY} evaluateAuthority`,
  agent: `${SELF} sendCall showCall`,
  worker: SELF,
};
ALLOWED.responder = `${ALLOWED.auditor} freeze suspendConnection revokeConnection suspendAgent
  revokeAgent setAgentStatus withdrawPublication suspendGrant revokeGrant withdrawRecognition
  revokeApiKey revokeSession refuseCall dismissInboxItem removeAgreement removeIssuer removeIdentity
  placeLegalHold stopObserving`;

describe('every admin route', () => {
  /** The input is wrong, so a route that admits the token answers 400 and does nothing. */
  async function byStatus(token: string, origin?: string) {
    const found: Record<number, string[]> = {};
    for (const name of [...operations.all.keys()].sort()) {
      const { status } = await operations.invoke(name, token, { unknown: 1 }, origin);
      (found[status] ??= []).push(name);
    }
    return found;
  }
  const everything = () => [...operations.all.keys()].sort();

  it('refuses no token and a wrong one, and is not served in public', async () => {
    expect(await byStatus('')).toEqual({ 401: everything() });
    expect(await byStatus('wrong')).toEqual({ 401: everything() });
    expect(await byStatus(gateway.token, gateway.publicUrl)).toEqual({ 404: everything() });
  });

  it('admits an admin', async () => {
    expect(await byStatus(await keyOf({ role: 'admin' }))).toEqual({ 400: everything() });
  });

  it.each(Object.entries(ALLOWED))('admits the role %s where it should', async (role, listed) => {
    const { name } = await gateway.api('/v1/agents', { name: uniqueName(role) });
    const scope = { owner: { owner: name }, agent: { agent: name }, worker: { agent: name } }[role];
    const key = await keyOf({ role, ...scope });
    const allowed = words(listed).sort();
    const refused = everything().filter((one) => !allowed.includes(one));

    expect(await byStatus(key)).toEqual({ 400: allowed, 403: refused });
    const session = JSON.parse((await operations.invoke('getSession', key, {})).text);
    expect(session.operations.sort()).toEqual(allowed);
    expect(everything().filter((one) => operations.all.get(one)!.roles.includes(role))).toEqual(
      allowed,
    );
  });
});

describe('an owner', () => {
  const OPEN = words(`${SELF} ${REGISTRY} ${CATALOG} inspectParty listIssuers showIssuer
    followRequest`);
  const LISTS = words(`listAgents listRuntimes listInbox listConnections listApprovals
    listNotifications listTasks listApiKeys listRecords listIdentities listAgreements listObserved listChannels`);

  /** Two agents of one owner, with one of everything that an owner can ask about. */
  async function estateOf(owner: string) {
    const { api } = gateway;
    const [callee, caller] = [`${owner}-callee`, `${owner}-caller`];
    const { baseUrl, did } = await api('/v1/agents', { name: callee, owner, upstream: agent.url });
    await api('/v1/agents', { name: caller, owner });
    const between = { agent: callee, peer: caller };
    const obligations = [
      { type: 'require_principal_confirmation', params: {} },
      { type: 'notify_principal', params: {} },
    ];
    const invitations = [];
    for (let count = 0; count < 3; count += 1)
      invitations.push((await api('/v1/connections', { ...between, obligations })).invitation);
    const { connectionId, bearer } = await api('/v1/invitations/accept', {
      invitation: invitations.pop(),
    });
    const spare = await api('/v1/invitations/accept', {
      invitation: (await api('/v1/connections', between)).invitation,
    });
    const offer = await api('/v1/connections', between);
    const call = (text: string) => send({ baseUrl, bearer }, text, { returnImmediately: true });
    const [task] = [await call('one'), await call('two')];
    const held = (await api(`/v1/approvals?connection=${connectionId}`)).items;
    await api('/v1/pairing-requests', { agent: caller, peer: did });
    const [request] = (await api(`/v1/pairing-inbox?agent=${callee}`)).items;
    const exported = await api('/v1/audit/exports', { connection: connectionId });
    const owners = { [owner]: [`${owner}:*`] };
    const source = { issuer: `https://${owner}.test`, jwks: '{"keys": [{"kty": "OKP"}]}' };
    await api(`/v1/issuers/${owner}`, { ...source, audience: 'roles', owners });
    await api(`/v1/agents/${callee}/identities`, { issuer: owner, subject: 'first' });
    const identity = { agent: caller, issuer: owner, subject: `${owner}:caller` };
    await api(`/v1/agents/${callee}/observe`, { seconds: 600 });
    const agreement = { agents: { owner, names: [callee] }, peers: { owner } };
    await api(`/v1/agreements/${owner}-team`, agreement);
    const channel = { name: `${callee}-channel`, owner, format: 'slack', url: receiver.url };
    await api(`/v1/channels/${channel.name}`, channel);
    const workers = await api('/v1/api-keys', { role: 'worker', agent: callee });
    const line = { from: caller, to: connectionId };

    return {
      key: await keyOf({ role: 'owner', owner }),
      // In an order in which each can succeed.
      inputs: {
        addAgent: { name: `${owner}-new`, owner },
        showAgent: { agent: callee },
        refreshAgent: { agent: callee },
        labelAgent: { agent: callee, labels: { tier: 'front' } },
        setAgreement: { name: `${owner}-team`, ...agreement },
        showAgreement: { name: `${owner}-team` },
        previewAgreement: { name: `${owner}-team` },
        removeAgreement: { name: `${owner}-team` },
        stopObserving: { agent: callee },
        setChannel: channel,
        changeChannel: { name: channel.name, events: ['key.expiring'] },
        showChannel: { name: channel.name },
        testChannel: { name: channel.name },
        removeChannel: { name: channel.name },
        canCall: { from: caller, to: callee },
        showStanding: { agent: callee },
        listPeers: { agent: caller },
        showAgentKeys: { agent: callee },
        rotateAgentKey: { agent: caller },
        addHolderSignatures: { agent: caller },
        showRuntime: { agent: callee },
        createApiKey: { role: 'agent', agent: caller },
        revokeApiKey: { id: workers.id },
        showInventory: { owner },
        findInInventory: { owner, kind: 'agent', id: callee },
        changeInventory: { owner },
        pruneAgent: { agent: callee, pruned: false },
        comparePeer: { agent: caller, url: agent.url },
        addIdentity: identity,
        removeIdentity: identity,
        proposeConnection: between,
        draftConnection: between,
        requestPairing: { agent: caller, peer: did },
        reviewInvitation: { invitation: invitations[0] },
        acceptInvitation: { invitation: invitations[0] },
        declineInvitation: { invitation: invitations[1] },
        completeConnection: { acceptance: bearer },
        showInboxItem: { id: request.id },
        dismissInboxItem: { id: request.id },
        addPeer: { agent: caller, url: agent.url },
        sendCall: { ...line, message: messageOf('three'), returnImmediately: true },
        showCall: { ...line, taskId: task.id },
        showTask: { id: task.id },
        showApproval: { id: held[0].id },
        approveCall: { id: held[0].id },
        refuseCall: { id: held[1].id },
        proveRecord: { id: held[0].id },
        explainDecision: { id: held[0].id },
        closeExport: { connection: connectionId },
        readExport: { id: exported.id },
        showConnection: { connectionId },
        showLine: { connectionId },
        connectionInvitation: { connectionId: offer.connectionId },
        connectionUsage: { connectionId },
        connectionToken: { connectionId },
        setRenewal: { connectionId: spare.connectionId, renew: 'auto' },
        rotateConnection: { connectionId: spare.connectionId },
        suspendConnection: { connectionId },
        resumeConnection: { connectionId },
        pruneConnection: { connectionId },
        revokeConnection: { connectionId },
        reinstateConnection: { connectionId },
      },
    };
  }

  let ours: Awaited<ReturnType<typeof estateOf>>;
  let theirs: typeof ours;
  let stranger: string;
  beforeAll(async () => {
    [ours, theirs] = await Promise.all([estateOf('ours'), estateOf('theirs')]);
    stranger = await keyOf({ role: 'owner', owner: 'nobody' });
  });

  it('is tested here on every route that admits one', () => {
    const tested = [
      ...OPEN,
      ...LISTS,
      'listOwners',
      'summarise',
      'suggestAgreements',
      'listTeams',
      'showCallGrid',
      ...Object.keys(ours.inputs),
    ];
    expect(tested.sort()).toEqual(words(ALLOWED.owner).sort());
  });

  it.each(LISTS)("finds only their own agents' things by %s", async (name) => {
    const textFor = async (key: string, filter = {}) =>
      (await operations.invoke(name, key, { limit: 1000, ...filter })).text;
    expect(await textFor(ours.key)).toContain('ours-callee');
    expect(await textFor(ours.key)).not.toContain('theirs-');
    expect(await textFor(ours.key, { agent: 'theirs-callee' })).not.toContain('theirs-');
    const { connectionId: connection } = theirs.inputs.showConnection;
    expect(await textFor(ours.key, { connection })).not.toContain('theirs-');
    const own = name === 'listApiKeys' ? [{ role: 'owner', owner: 'nobody' }] : [];
    expect(JSON.parse(await textFor(stranger)).items).toMatchObject(own);
  });

  it("counts only their own agents' calls", async () => {
    const callsFor = async (key: string) =>
      JSON.parse((await operations.invoke('summarise', key, {})).text).total.calls;
    expect([await callsFor(ours.key), await callsFor(stranger)]).toEqual([2, 0]);
  });

  it('is told beforehand which things are theirs, and at most 100 at a time', async () => {
    const ask = (questions: object[]) =>
      operations.invoke('checkPermissions', ours.key, { questions });
    const allowedOf = async (inputs: object) => {
      const questions = Object.entries(inputs).map(([operation, about]) => ({ operation, about }));
      const { answers } = JSON.parse((await ask(questions)).text);
      return Object.keys(inputs).filter((_, place) => answers[place]);
    };
    expect(await allowedOf(ours.inputs)).toEqual(Object.keys(ours.inputs));
    // To an owner, another's record does not exist.
    expect(await allowedOf(theirs.inputs)).toEqual(['proveRecord']);
    const unfit = { showAgent: { agent: 7 }, showTask: { id: 'none' }, setGuardrail: {} };
    expect(await allowedOf(unfit)).toEqual([]);

    expect((await ask([{ operation: 'constructor' }])).status).toBe(400);
    expect((await ask(Array(101).fill({ operation: 'getStatus' }))).status).toBe(400);
  });

  it("is refused another owner's things, and given their own", async () => {
    for (const [name, input] of Object.entries(theirs.inputs)) {
      const { status } = await operations.invoke(name, ours.key, input);
      expect([name, status]).toEqual([name, name === 'proveRecord' ? 404 : 403]);
    }
    for (const [name, input] of Object.entries(ours.inputs)) {
      const { status } = await operations.invoke(name, ours.key, input);
      // Past the guard, a pairing within one gateway has nothing to complete.
      expect([name, status]).toEqual([name, name === 'completeConnection' ? 422 : 200]);
    }
  });

  it("cannot have a runtime's credential sent to another host", async () => {
    const runtime = { webhook: `${agent.url}/hook`, credential: 'secret' };
    await gateway.api('/v1/agents', { name: 'ours-hook', owner: 'ours', ...runtime });
    const move = (webhook: string) =>
      operations.invoke('refreshAgent', ours.key, { agent: 'ours-hook', webhook });
    expect((await move(gateway.publicUrl)).text).toContain('Give its credential again');
    expect((await move(`${agent.url}/other`)).status).toBe(200);
  });

  it('leaves no invitation to be read that would serve as a bearer', async () => {
    const { did: peer } = await gateway.api('/v1/agents/ours-callee');
    const answerTo = async (caller: string) => {
      await gateway.api('/v1/pairing-requests', { agent: caller, peer });
      const [{ id }] = (await gateway.api('/v1/pairing-inbox?agent=ours-callee')).items;
      const offer = { agent: peer, peer: caller, request: id, send: true };
      const { isSecret, invitation } = await gateway.api('/v1/connections', offer);
      const { items } = await gateway.api(`/v1/pairing-inbox?agent=${caller}`);
      const shown = async (key: string) =>
        JSON.parse((await operations.invoke('showInboxItem', key, { id })).text).invitation;
      expect(await shown(await keyOf({ role: 'auditor' }))).toBeNull();
      const isInInbox = items.some((item) => item.invitation === invitation);
      return { isSecret, isInInbox, answer: await shown(ours.key) };
    };
    expect(await answerTo('ours-caller')).toEqual({
      isSecret: true,
      isInInbox: false,
      answer: null,
    });
    expect(await answerTo('theirs-caller')).toEqual({
      isSecret: false,
      isInInbox: true,
      answer: expect.stringContaining('/pair/accept#'),
    });
  });

  it("takes a withdrawn invitation out of the other owner's inbox", async () => {
    const offer = { agent: 'ours-callee', peer: 'theirs-caller', send: true };
    const { connectionId, invitation } = await gateway.api('/v1/connections', offer);
    const inbox = async () => (await operations.invoke('listInbox', theirs.key, {})).text;
    expect(await inbox()).toContain(invitation);
    await operations.invoke('revokeConnection', ours.key, { connectionId });
    expect(await inbox()).not.toContain(invitation);
  });

  it('cannot export everything, or take a domain name', async () => {
    const statusOf = async (name: string, input: object) =>
      (await operations.invoke(name, ours.key, input)).status;
    const { id } = await gateway.api('/v1/audit/exports', {});
    expect(await statusOf('closeExport', {})).toBe(403);
    expect(await statusOf('changeInventory', {})).toBe(403);
    for (const scope of [
      { role: 'admin' },
      { role: 'owner', owner: 'ours' },
      { role: 'agent', agent: 'ours-caller', tenant: 'acme' },
    ])
      expect(await statusOf('createApiKey', scope)).toBe(403);
    expect(await statusOf('readExport', { id })).toBe(403);
    expect(await statusOf('addAgent', { name: 'partner.example' })).toBe(403);
    expect(await statusOf('addAgent', { name: 'theirs-caller' })).toBe(409);
  });

  it("cannot act for the other party to a connection with someone else's agent", async () => {
    const as = async (key: string, name: string, input: object) => {
      const { status, text } = await operations.invoke(name, key, input);
      return { ...JSON.parse(text), status };
    };
    const { invitation, connectionId } = await as(ours.key, 'proposeConnection', {
      agent: 'ours-callee',
      peer: 'theirs-caller',
      obligations: [{ type: 'require_principal_confirmation', params: {} }],
    });
    expect((await as(ours.key, 'acceptInvitation', { invitation })).status).toBe(403);
    await send(await as(theirs.key, 'acceptInvitation', { invitation }), 'held', {
      returnImmediately: true,
    });
    const [{ id }] = (await as(ours.key, 'listApprovals', { connection: connectionId })).items;

    expect((await as(ours.key, 'connectionToken', { connectionId })).status).toBe(403);
    expect((await as(theirs.key, 'approveCall', { id })).status).toBe(403);
    expect((await as(theirs.key, 'resumeConnection', { connectionId })).status).toBe(403);
    const renewal = { connectionId, renew: 'auto' };
    expect((await as(theirs.key, 'setRenewal', renewal)).status).toBe(403);
    const rotatedBy = async (key: string) => {
      const { text, status } = await operations.invoke('rotateConnection', key, { connectionId });
      return { status, hasBearer: text.includes('"eyJ') };
    };
    expect(await rotatedBy(ours.key)).toEqual({ status: 200, hasBearer: false });
    expect(await rotatedBy(theirs.key)).toEqual({ status: 200, hasBearer: true });
    expect((await as(theirs.key, 'revokeConnection', { connectionId })).status).toBe(200);
  });
});
