import { readFile } from 'node:fs/promises';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { Pairing } from '../support/admin.ts';
import { lacksBrowser } from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { listen } from '../support/listener.ts';
import { messageOf, requestOf, rpc, send, stateOf } from '../support/rpc.ts';
import { startIssuer } from '../workloads/issuer.ts';
import { useStage } from './stage.ts';
import type { Visit } from './visit.ts';

const COMPLAINT = 'No such order <img id="planted">';
const UPDATES = 1_300;
const HELD = { obligations: [{ type: 'require_principal_confirmation' }] };

const stage = useStage({ owners: ['shipping'] });

const statusOf = (state: string, text = 'So far, so good.') => ({
  state: `TASK_STATE_${state}`,
  message: messageOf(text, { role: 'ROLE_AGENT' }),
});

/** It fails "fail", streams for "stream", never ends "stall", and completes anything else. */
async function startAgent() {
  const server = await listen(async (request, response) => {
    if (request.method === 'GET') {
      const supportedInterfaces = [{ url: server.url, protocolVersion: '1.0' }];
      const card = { name: 'Scripted', capabilities: { streaming: true }, supportedInterfaces };
      return response.end(JSON.stringify(card));
    }
    const { message }: any = ((await json(request)) as any).params;
    if (!message) return response.end('{}');
    const [id, text] = [message.messageId, message.parts[0].text];
    if (text === 'stall') return undefined;
    if (text !== 'stream') {
      const status = text === 'fail' ? statusOf('FAILED', COMPLAINT) : statusOf('COMPLETED');
      return response.end(JSON.stringify({ result: { task: { id, status } } }));
    }
    const updates = [...Array(UPDATES).fill('WORKING'), 'COMPLETED'].map((state) => ({
      statusUpdate: { taskId: id, status: statusOf(state) },
    }));
    const results = [{ task: { id, status: { state: 'TASK_STATE_WORKING' } } }, ...updates];
    response.setHeader('content-type', 'text/event-stream');
    return response.end(
      results.map((result) => `data: ${JSON.stringify({ result })}\n\n`).join(''),
    );
  });
  return server;
}

const textOf = async (tab: Visit, selector = 'main') => {
  await tab.settled();
  return tab.page.locator(selector).innerText();
};
const rowsOf = async (tab: Visit) => {
  await tab.settled();
  return tab.page.locator('tbody tr').allInnerTexts();
};

// Each test goes on from where the one before it stopped.
describe.skipIf(lacksBrowser())('the record, in a browser', () => {
  let agent: Awaited<ReturnType<typeof startAgent>>;
  let admin: Visit;
  let open: Pairing;
  let held: Pairing;
  let failed: any;
  let completed: any;
  let refused: { task: string; id: string };

  const api = (path: string, body?: object) => stage.gateway.api(path, body);
  const connect = (grant?: object) => stage.gateway.connect('billing', grant);
  const hold = async (parts: object[] = [{ text: 'Pay it.' }]) => {
    const params = {
      message: messageOf('', { parts }),
      configuration: { returnImmediately: true },
    };
    const { task } = (await rpc(held, 'SendMessage', params)).result;
    return { task: task.id, id: task.metadata.record_id };
  };

  beforeAll(async () => {
    [agent, admin] = await Promise.all([startAgent(), stage.as('admin')]);
    await api('/v1/agents', { name: 'billing', upstream: agent.url });
    [open, held] = [await connect(), await connect(HELD)];
  });
  afterAll(() => agent.stop());

  it('counts the calls that were made, and leads from failures to their cause', async () => {
    const down = await startAgent();
    await api('/v1/agents', { name: 'shipping', upstream: down.url });
    await down.stop();
    await send(await stage.gateway.connect('shipping'), 'anyone there?');
    await send(open, 'fail');
    failed = await send(open, 'fail');
    completed = await send(open, 'fine');
    for (let n = 0; n < 3; n++) await send({ ...open, bearer: 'wrong' }, 'hello');
    await api(`/v1/approvals/${(await hold()).id}/refuse`, {});

    const stopped = await connect();
    const stalled = await send(stopped, 'stall', { returnImmediately: true });
    await api(`/v1/connections/${stopped.connectionId}/suspend`, {});
    await eventually(() => api(`/v1/tasks/${stalled.id}`)).toMatchObject({
      reason: 'connection_suspended',
    });
    await eventually(async () => (await api('/v1/audit/summary')).total).toMatchObject({
      calls: 9,
      denials: { token_malformed: 3 },
      unapproved: { approval_refused: 1 },
    });
    const { groups } = await api('/v1/audit/summary?by=owner');
    expect(groups).toMatchObject([{ name: 'billing', calls: 8, denied: 3 }, { calls: 1 }]);

    await admin.go('/');
    await admin.shows('Where calls fail');
    expect(await textOf(admin, '.figures')).toMatch(
      /Calls\s+9\s+5 allowed\s+Denied\s+4\s.*Failed\s+3\s/s,
    );
    await admin.page
      .getByRole('row', { name: /shipping Runtime failing Runtime unreachable/ })
      .getByText('See why')
      .click();
    await admin.sees(/runtime cannot be reached. The message was not delivered/);

    await admin.go('/');
    await admin.page
      .getByRole('row', { name: /billing The agent reported failure/ })
      .getByRole('link', { name: '2' })
      .click();
    expect(await rowsOf(admin)).toHaveLength(2);

    await admin.go(`/audit?connection=${stopped.connectionId}&event=denied_calls`);
    await admin.follow('Work under way');
    await admin.sees('Nobody made a call.');
  });

  it("shows an owner only their own failures, and a caller's owner its tasks and why they failed", async () => {
    const caller = await stage.as(`owner:${open.caller}`);
    await caller.go('/');
    expect(await textOf(caller)).toContain('The agent reported failure');
    expect(await textOf(caller)).not.toContain('shipping');
    expect(await caller.links()).not.toContain('billing');
    await caller.go('/tasks');
    expect(await rowsOf(caller)).toHaveLength(3);
    await caller.go(`/tasks/${failed.id}`);
    await caller.shows(COMPLAINT);
    expect(await caller.offers()).toEqual([]);
    await caller.page.close();

    await admin.go(`/tasks?agent=${open.caller}`);
    expect(await rowsOf(admin)).toHaveLength(3);
  });

  it('groups a long stream, marks the gap in it and loads the rest', async () => {
    const response = await fetch(`${open.baseUrl}a2a`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${open.bearer}`,
        'a2a-version': '1.0',
        'content-type': 'application/json',
      },
      body: JSON.stringify(requestOf('SendStreamingMessage', { message: messageOf('stream') })),
    });
    expect(await response.text()).toContain('TASK_STATE_COMPLETED');
    const [{ id }] = (await api('/v1/tasks?limit=1')).items;
    await admin.go(`/tasks/${id}`);
    await admin.sees(/Not shown here: 3\d\d events/);
    expect(await admin.page.locator('.timeline > li').count()).toBe(5);
    await admin.press('Load more');
    await admin.sees(/It sent 1,300 messages/);
    expect(await admin.offers()).not.toContain('Load more');
  });

  it('shows the terms, the limit or the broken rule behind a denial', async () => {
    const why = async (pairing: Pairing, data: object) => {
      const message = messageOf('', { parts: [{ data }] });
      const { task } = (await rpc(pairing, 'SendMessage', { message })).result;
      await admin.go(`/audit/${task.metadata.record_id}`);
      return textOf(admin);
    };
    const capped = await connect({
      policy: 'permit (principal, action, resource) when { context.call.data.refund <= 100 };',
      obligations: [{ type: 'rate_limit', params: { max: 1, window: 'hour' } }],
    });
    expect(await why(capped, { refund: 109 })).toMatch(
      /No rule permits it.*terms that applied.*<= 100/s,
    );
    expect(await why(capped, { refund: 'all' })).toMatch(
      /A permit that fails.*could not be evaluated.*type error/s,
    );
    await admin.shows('so the call was denied');
    await why(capped, { refund: 1 });
    expect(await why(capped, { refund: 1 })).toMatch(
      /At most 1 calls? in 1 hour.*1 of 1 calls in 1 hour/s,
    );

    const source = 'forbid (principal, action, resource) when { context.call.data.n > 1 };';
    await api('/v1/guardrails/small', { source });
    expect(await why(open, { n: 'two' })).toMatch(
      /A forbid that fails.*guardrail small.*type error/s,
    );
    await api('/v1/guardrails/small/remove', {});
  });

  it("shows a held file, and says so when someone else's refusal came first", async () => {
    const csv = 'account,amount\r\n7,109\r\n';
    const file = {
      raw: Buffer.from(csv).toString('base64'),
      filename: 'pay.csv',
      mediaType: 'text/csv',
    };
    refused = await hold([{ text: 'Pay these.' }, file]);
    const { id } = refused;
    const mixed = await stage.as('owner:shipping', 'auditor');
    await mixed.go(`/approvals/${id}`);
    expect(await mixed.offers()).toEqual(['Save the file']);

    const approver = await stage.as('approver');
    await approver.go(`/approvals/${id}`);
    await approver.shows('account,amount');
    const [saved] = await Promise.all([
      approver.page.waitForEvent('download'),
      approver.press('Save the file'),
    ]);
    expect([saved.suggestedFilename(), await readFile(await saved.path(), 'utf8')]).toEqual([
      'pay.csv',
      csv,
    ]);

    await approver.page.route('**/approve', async (route) => {
      await api(`/v1/approvals/${id}/refuse`, {});
      await route.continue();
    });
    await approver.press('Approve and deliver');
    await approver.sees(/Refused by the admin token/);
    await approver.sees('The call is no longer held. Its approval is refused, by admin.');
    await approver.page.close();
  });

  it('says who refused a held call on its decision, its task and its records', async () => {
    const { id, task } = refused;
    const mixed = await stage.as('owner:shipping', 'auditor');
    const caller = await stage.as(`owner:${held.caller}`);
    await caller.go(`/audit/${id}`);
    expect(await textOf(caller)).toMatch(/Why this call was held.*Refused by the admin token/s);
    expect(await caller.links()).not.toContain('See the held call');
    await caller.page.close();
    await mixed.go(`/audit/${id}`);
    expect(await mixed.links()).toContain('See the held call');
    await mixed.go(`/tasks/${task}`);
    await mixed.sees(/Refused by the admin token/);
    await mixed.follow('Audit records');
    expect(await rowsOf(mixed)).toContainEqual(expect.stringMatching(/Held call refused.*admin/s));
    await mixed.page.close();
  });

  it('records when a held call was let go, from which its latency is counted', async () => {
    const { id, task } = await hold();
    await admin.go('/');
    await admin.sees(/\d+ allowed, 1 held/);
    const { settledAt } = await api(`/v1/approvals/${id}/approve`, {});
    const outcomes = () => stage.gateway.records({ task, kind: 'outcome' });
    await eventually(outcomes).toHaveLength(1);
    expect((await outcomes())[0].data.approvedAt >= settledAt).toBe(true);
    expect((await api('/v1/audit/summary')).total.held).toBe(0);
  });

  it('says what the list may lack, above its rows', async () => {
    const incomplete = { down: ['tasks'], behind: ['tasks'], message: 'Tasks is not answering.' };
    await admin.page.route('**/audit/records?*', async (route) =>
      route.fulfill({ json: { ...(await (await route.fetch()).json()), incomplete } }),
    );
    await admin.go('/audit');
    await admin.sees('Records may be missing');
    expect(await textOf(admin)).toMatch(/Tasks is not answering\.[^]*Call/);
    await admin.page.unrouteAll({ behavior: 'wait' });
  });

  it('keeps the period, the filters and the page, and lists a denial once', async () => {
    await admin.page.route('**/summary?*stepMinutes=2', async (route) =>
      route.fulfill({ json: { ...(await (await route.fetch()).json()), partial: true } }),
    );
    await admin.go('/?period=hour');
    await admin.sees('These figures are too low');
    await admin.follow('Rate limited');
    expect(await rowsOf(admin)).toHaveLength(1);
    expect(await admin.page.getByLabel('From').inputValue()).not.toBe('');
    await admin.page.unrouteAll({ behavior: 'wait' });

    await admin.go('/audit');
    await admin.go('/audit?agent=billing');
    await admin.press('Next');
    await admin.shows('Page 2');
    const rows = await rowsOf(admin);
    for (const back of [() => admin.page.goBack(), () => admin.page.locator('a.back').click()]) {
      await admin.follow(/^Call$/);
      await admin.sees('What the decision rested on');
      await back();
      await admin.sees('Page 2');
      expect(await rowsOf(admin)).toEqual(rows);
    }
    await admin.page.getByLabel('Event').selectOption('Task outcomes');
    expect(admin.page.url()).not.toContain('page=');
  });

  it('lets a responder search by source, and follow a key that they revoke', async () => {
    const responder = await stage.as('responder');
    const search = async (label: string, text: string) => {
      await responder.fill(label, text);
      await responder.page.keyboard.press('Enter');
      return rowsOf(responder);
    };

    await responder.go(`/approvals/${(await hold()).id}`);
    expect(await responder.offers()).toEqual(['Refuse']);

    await responder.go('/audit?event=denied_calls');
    expect(await search('Source', ' 127.0.0.0/8 ')).toContainEqual(
      expect.stringMatching(/Token malformed.*127.0.0.1/s),
    );
    expect(await search('Source', '192.0.2.1')).toEqual([]);
    await search('Source', 'somewhere');
    await responder.sees('The source must be an IP address');

    const key = await api('/v1/api-keys', { role: 'owner', owner: held.caller });
    const headers = { authorization: `Bearer ${key.key}` };
    await fetch(`${stage.gateway.adminUrl}/v1/connections/${held.connectionId}/token`, {
      method: 'POST',
      headers,
    });
    await hold();
    await responder.go('/');
    await responder.follow('Stop something');
    await responder.press('Revoke an API key');
    await responder.fill("Key's id", key.id);
    await responder.confirm('Revoke');
    await responder.sees('Bearer shown');
    expect(await rowsOf(responder)).toEqual([
      expect.stringMatching(/^Call/),
      expect.stringMatching(/^Bearer shown/),
    ]);
  });

  it('lets a responder freeze and hold, and only an admin lift a freeze', async () => {
    const responder = await stage.as('responder');
    await responder.go('/audit/incidents');
    await responder.press('Freeze an owner');
    await responder.fill('Owner', 'billing');
    await responder.page.keyboard.press('Tab');
    await responder.confirm('Freeze');
    await responder.shows('An owner, with all its agents');
    expect(stateOf(await send(open, 'hello'))).toBe('REJECTED');
    expect(await responder.offers()).not.toContain('Lift the freeze');

    await responder.go(`/connections/${open.connectionId}`);
    await responder.press('Place a legal hold');
    await responder.fill('Reason', 'Case 17');
    await responder.confirm('Place the hold');
    await responder.dialog.waitFor({ state: 'detached' });
    await responder.press(`Freeze ${open.caller}`);
    await responder.confirm('Freeze');
    await responder.sees(`Frozen: ${open.caller}`);
    expect(await api('/v1/unfreeze', { partner: open.caller })).toMatchObject({
      connections: [open.connectionId],
    });
    await responder.follow('See the holds');
    await responder.shows('Case 17');
    expect(await responder.offers()).toEqual(['Place a legal hold']);
    await responder.page.close();

    await admin.go('/');
    await admin.sees('Frozen: billing');
    await admin.follow('See the freezes');
    await admin.press('Lift the freeze');
    await admin.confirm('Lift the freeze');
    await admin.sees('Nothing is frozen');
    expect(stateOf(await send(open, 'hello'))).toBe('COMPLETED');
  });

  it('erases a task only once its hold is released', async () => {
    await admin.go(`/tasks/${failed.id}`);
    await admin.sees('Under a legal hold');
    expect(await admin.offers()).toEqual([]);
    await admin.go('/audit/erasure');
    await admin.press('Release');
    await admin.confirm('Release');
    await admin.sees('No hold is in place');

    await admin.go(`/audit/${failed.metadata.record_id}`);
    await admin.press('Erase the message');
    await admin.confirm('Erase for good');
    await admin.sees('The inputs have been erased.');
    await admin.go(`/tasks/${failed.id}`);
    await admin.sees('What was said has been erased.');
    expect(await textOf(admin)).not.toContain(COMPLAINT);
  });

  it("finds an end user's calls, and erases them", async () => {
    const issuer = await startIssuer();
    onTestFinished(() => issuer.stop());
    await api('/v1/issuers/staff', { issuer: issuer.url, audience: 'agents', for: 'users' });
    const task = await send({ ...open, user: await issuer.signIn('ada') }, 'mine');
    await admin.go(`/audit/${task.metadata.record_id}`);
    await admin.follow(/^ada$/);
    expect(await rowsOf(admin)).toEqual([expect.stringMatching(/^Call.*Allowed.*ada/s)]);
    await admin.press('Erase this user');
    await admin.confirm('Erase for good');
    await admin.sees('Erased: the content of 1 task, and the inputs of 1 decision.');
    await admin.confirm('Done');
    await admin.sees('Nothing was found');
  });

  it('says where the ledger begins, and names the file of an archived decision', async () => {
    // A call stays for as long as its message may be repeated.
    const session = await stage.gateway.session();
    await session.query('update policy.event_keys set expires_at = now()');
    await session.end();
    await stage.gateway.json(
      'audit',
      'archive',
      '--before',
      '0s',
      '--out',
      `${stage.gateway.data}/old.jsonl`,
    );
    await admin.go('/audit');
    await admin.page.reload();
    await admin.sees(/The ledger here begins at .* The latest file is old.jsonl/);
    expect(await rowsOf(admin)).toContainEqual(expect.stringMatching(/^\d+ records archived/));
    for (const path of [`/audit/${completed.metadata.record_id}`, `/tasks/${completed.id}`]) {
      await admin.go(path);
      expect(await textOf(admin)).toContain('have been archived, in old.jsonl');
    }
  });
});
