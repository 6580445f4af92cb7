import { randomInt } from 'node:crypto';
import { request } from 'undici';
import type { BenchCase } from '../case.ts';
import { millisecondsOf, repeat } from '../repeat.ts';
import { percentile } from '../statistics.ts';
import { linesOf } from '../table.ts';
import { Gateway } from '../targets/gateway.ts';

const SMALL = 1_000;
const READS = 1_000;
const SKILLS = 5;

const agentIdOf = (index: number): string => `agentreg:n${index % 100}.example:a${index}`;

/** A quarter are private, and half can stream. */
function publish(gateway: Gateway, index: number): Promise<unknown> {
  const url = `https://a${index}.example/`;
  const card = {
    name: `Agent ${index}`,
    description: 'One of many.',
    version: '1',
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: index % 2 === 0 },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [`s${index % SKILLS}`, `own${index}`].map((id) => ({
      id,
      name: id,
      description: id,
      tags: [id],
    })),
  };
  return gateway.call('publishCard', {
    url,
    agent: agentIdOf(index),
    card: Buffer.from(JSON.stringify(card)).toString('base64'),
    disclosure: index % 4 === 0 ? 'private' : 'public',
  });
}

/** The tables that a page and a resolve read, with the columns that a copy must change. */
const RENAMED = "replace(agent_id, 'agentreg:', 'agentreg:c' || copy || '.')";
const NEW_ID = "'urn:uuid:' || md5(publication_id || copy)::uuid";
const COPIES = [
  `agents select ${RENAMED}, did || '-' || copy, name || '-' || copy, status, controller, domain,
    hosted, position from registry.agents`,
  `agent_changes select ${RENAMED}, position, time,
    replace(change::text, agent_id, ${RENAMED})::json from registry.agent_changes`,
  `publications select ${NEW_ID}, ${RENAMED}, position, slot, uri, digest, audiences, ended_at,
    publication || jsonb_build_object('publicationId', ${NEW_ID}) from registry.publications`,
  `facets select facet, ${RENAMED}, ${NEW_ID} from registry.facets`,
];

/** Publishing 100,000 cards would take many minutes, so the first thousand are copied. */
async function fill(gateway: Gateway, size: number): Promise<void> {
  await repeat([0, SMALL], (index) => publish(gateway, index), 32);
  await gateway.call('listRecords', { limit: 1 });
  for (const rows of COPIES) {
    const statement = `insert into registry.${rows}, generate_series(1, $1::int) as copy`;
    await gateway.sql(statement, [size / SMALL - 1]);
  }
  await gateway.sql('vacuum analyze', []);
  await gateway.sql('checkpoint', []);
}

async function readPage({ publicUrl }: Gateway, limit: number): Promise<void> {
  const query = { skill: `s${randomInt(SKILLS)}`, capability: 'streaming', limit };
  const { body } = await request(`${publicUrl}/agents`, { query });
  const { items } = (await body.json()) as { items?: unknown[] };
  if (items?.length !== limit) throw new Error('A page is not full.');
}

/** Each asks anonymously, and checks its answer. */
const READERS = {
  'page of 20': (gateway: Gateway): Promise<void> => readPage(gateway, 20),
  'page of 50': (gateway: Gateway): Promise<void> => readPage(gateway, 50),
  async resolve({ publicUrl }: Gateway, size: number): Promise<void> {
    const copy = randomInt(size / SMALL);
    const id = agentIdOf(randomInt(SMALL / 4) * 4 + 1).replace(':', copy > 0 ? `:c${copy}.` : ':');
    const { body } = await request(`${publicUrl}/agents/${id}`);
    const { agent } = (await body.json()) as { agent?: { agent_id: string } };
    if (agent?.agent_id !== id) throw new Error(`${id} does not resolve.`);
  },
};

/** Reads of a large registry against those of a small one, in turn. */
export const registry: BenchCase = async (sandbox, { quick }) => {
  const sites = [];
  for (const size of [SMALL, quick ? 5_000 : 100_000]) {
    console.error(`Publishing ${size} cards`);
    const gateway = await Gateway.start(sandbox);
    await fill(gateway, size);
    sites.push({ gateway, size });
  }

  const results = [];
  for (const [read, reader] of Object.entries(READERS)) {
    const timed = sites.map((site) => ({ ...site, times: [] as number[] }));
    // The first half warms up.
    for (let turn = 0; turn < READS * 2; turn += 1) {
      for (const { gateway, size, times } of timed)
        times.push(await millisecondsOf(() => reader(gateway, size)));
    }
    for (const { size, times } of timed) {
      const [p50Ms, p99Ms] = [50, 99].map((percent) => percentile(times.slice(READS), percent));
      results.push({ read, publications: size, p50Ms, p99Ms });
    }
  }
  return { report: { results }, table: linesOf(results).join('\n') };
};
