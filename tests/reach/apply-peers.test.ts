import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { messageOf, stateOf } from '../support/rpc.ts';
import { sharedGateway } from '../support/shared-gateway.ts';
import { keeper, startDesk } from './support.ts';

const keep = keeper();

it("keeps a peer's secret and terms as a file has them, and undoes no revocation", async () => {
  const gateway = await sharedGateway();
  const desk = keep(await startDesk());
  const name = uniqueName('asker');
  const [file, secretFile] = [
    join(gateway.data, `${name}.yaml`),
    join(gateway.data, `${name}.key`),
  ];
  async function apply(secret: string, terms = '') {
    const peer = `{ agent: ${name}, url: '${desk.url}', credentialFile: ${name}.key, ${terms} }`;
    await writeFile(secretFile, `${secret}\r\n`);
    await writeFile(file, `version: 1\nagents: [{ name: ${name} }]\npeers: [${peer}]`);
    return (await gateway.json('apply', '-f', file)).items[1];
  }
  async function credentialSent() {
    const call = { from: name, to: desk.url, message: messageOf('hello') };
    expect(stateOf(await gateway.api('/v1/calls', call))).toBe('COMPLETED');
    return desk.headersOf('message/send').at(-1)!.authorization;
  }
  const QUOTA = 'obligations: [{ type: rate_limit, params: { max: 9, window: day } }]';

  const { id, ...created } = await apply('first');
  expect(created).toMatchObject({ kind: 'peer', action: 'create' });
  expect(await credentialSent()).toBe('Bearer first');
  expect(await apply('first')).toMatchObject({ action: 'unchanged', id });

  expect(await apply('second')).toMatchObject({
    action: 'update',
    changes: ['how it is reached'],
    id,
  });
  expect(await credentialSent()).toBe('Bearer second');

  expect(await apply('second', QUOTA)).toMatchObject({
    action: 'update',
    changes: ['obligations'],
  });
  const last = await apply('second');
  expect(await gateway.api(`/v1/connections/${last.id}`)).toMatchObject({
    status: 'active',
    obligations: [],
  });
  expect((await gateway.api(`/v1/connections/${id}`)).status).toBe('revoked');

  await writeFile(file, `version: 1\nagents: [{ name: ${name} }]`);
  const { unlisted } = await gateway.json('apply', '-f', file);
  expect(unlisted).toContainEqual(expect.objectContaining({ kind: 'peer', id: last.id }));

  await gateway.api(`/v1/connections/${last.id}/revoke`, {});
  expect(await apply('third')).toMatchObject({ action: 'held', id: last.id });
});
