import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { adminOf, uniqueName } from '../support/admin.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';

type Client = ReturnType<typeof adminOf>;

let gateway: SharedGateway;
let agent: SdkAgent;
let admin: Client;

const holderOf = async (scope: object) =>
  adminOf(gateway.adminUrl, (await gateway.api('/v1/api-keys', scope)).key);

beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
  admin = await holderOf({ role: 'admin' });
});
afterAll(() => agent.stop());

const REFUSED = { status: 403, body: { error: { message: expect.stringMatching(/^An admin/) } } };

const change = (who: Client, verb: string, id: string) =>
  who.request(`/v1/connections/${id}/${verb}`, {});

/** One owner's two agents, and a connection between them. */
async function estate() {
  const name = uniqueName('owner');
  const between = { agent: `${name}-callee`, peer: `${name}-caller` };
  for (const one of Object.values(between))
    await gateway.api('/v1/agents', { name: one, owner: name });
  const owner = await holderOf({ role: 'owner', owner: name });
  const propose = (who: Client, terms = {}) =>
    who.request('/v1/connections', { ...between, ...terms });
  const accept = ({ body: { invitation } }) =>
    owner.request('/v1/invitations/accept', { invitation });
  const id: string = (await accept(await propose(owner))).body.connectionId;
  return { owner, between, propose, accept, id };
}

describe.concurrent("an admin's suspension", () => {
  it("is an admin's to lift, and may take the place of an owner's", async () => {
    const { owner, id } = await estate();
    await change(owner, 'suspend', id);
    expect((await change(owner, 'resume', id)).body.status).toBe('active');

    await change(owner, 'suspend', id);
    await change(admin, 'suspend', id);
    await change(owner, 'suspend', id);
    expect(await change(owner, 'resume', id)).toMatchObject(REFUSED);
    expect((await gateway.run('connection', 'show', id)).stdout).toContain(
      'an admin or a responder here',
    );
    expect((await change(gateway, 'resume', id)).body.status).toBe('active');
  });

  it('outlasts the key that made it', async () => {
    const { owner, id } = await estate();
    const { id: keyId, key } = await gateway.api('/v1/api-keys', { role: 'admin' });
    await change(adminOf(gateway.adminUrl, key), 'suspend', id);
    await gateway.api(`/v1/api-keys/${keyId}/revoke`, {});
    expect(await change(owner, 'resume', id)).toMatchObject(REFUSED);
  });

  it('is not got round by a renewal, an earlier invitation, or revoking and pairing', async () => {
    const { owner, propose, accept, id } = await estate();
    const earlier = [await propose(owner), await propose(owner, { replaces: id })];
    await change(admin, 'suspend', id);

    for (const invitation of earlier) expect(await accept(invitation)).toMatchObject(REFUSED);
    expect(await propose(owner, { replaces: id })).toMatchObject(REFUSED);
    expect((await change(owner, 'revoke', id)).body.status).toBe('revoked');
    expect(await propose(owner)).toMatchObject(REFUSED);
    expect(await accept(earlier[0])).toMatchObject(REFUSED);

    expect((await accept(await propose(admin))).body.status).toBe('active');
    expect((await propose(owner)).status).toBe(200);
  });

  it('leaves other connections to be renewed, and ends when an admin revokes', async () => {
    const { owner, propose, accept, id } = await estate();
    const other = (await accept(await propose(owner))).body.connectionId;
    await change(admin, 'suspend', id);
    expect((await accept(await propose(owner, { replaces: other }))).body.status).toBe('active');

    await change(admin, 'revoke', id);
    expect((await accept(await propose(owner))).body.status).toBe('active');
  });

  it('is not got round by adding a peer again', async () => {
    const { owner, between } = await estate();
    const add = (who: Client, terms = {}) =>
      who.request('/v1/peers', { agent: between.peer, url: agent.url, ...terms });
    const { connectionId: id } = (await add(owner)).body;
    await change(admin, 'suspend', id);

    expect((await add(owner)).body).toMatchObject({ connectionId: id, status: 'suspended' });
    expect(await add(owner, { afresh: true })).toMatchObject(REFUSED);
    await change(owner, 'revoke', id);
    expect(await add(owner)).toMatchObject(REFUSED);
    expect((await add(admin)).body.status).toBe('active');
  });
});
