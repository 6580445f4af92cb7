import { query } from '@handfast/testing/databases';
import { getTask, messageOf, requestOf, stateOf } from '../../../support/rpc.ts';
import { until } from '../../../support/until.ts';
import type { Site } from '../../site.ts';
import type { Neighbours } from '../neighbours.ts';
import { NEIGHBOURS } from '../stage.ts';
import { STORY } from '../writer.ts';
import { pair } from './pair.ts';

export const storyOf = ({ artifacts = [] }: any): string =>
  artifacts.flatMap(({ parts }: any) => parts.map(({ text }: any) => text)).join('');

/** Two token streams that the stop cuts off, and a long one that has been folded at a question. */
export async function openStreams(site: Site, { writer }: Neighbours, databaseUrl: string) {
  /** The caller hangs up once it has the task. Each token is stored before the next is said. */
  async function stream(name: string, tokens: string[], terms?: object) {
    const { agent, bearer, id: connectionId } = await pair(site, 'writer', terms);
    const target = site.target(agent, bearer);
    const response = await fetch(`${target.baseUrl}a2a`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${bearer}`,
        'a2a-version': '1.0',
        'content-type': 'application/json',
      },
      body: JSON.stringify(requestOf('SendStreamingMessage', { message: messageOf(name) })),
    });
    const { id } = await until(
      'the task is listed',
      async () => (await site.api(`/v1/tasks?connection=${connectionId}`)).items[0],
    );
    const read = () => getTask(target, id);
    await until('the writer has it', async () => stateOf(await read()) === 'WORKING');
    await response.body?.cancel();
    for (const token of tokens) {
      const before = storyOf(await read());
      writer.say(token);
      await until('the token is stored', async () => storyOf(await read()) !== before);
    }
    return { agent, bearer, task: await read() };
  }

  await site.api('/v1/agents', { name: 'writer', upstream: `${NEIGHBOURS}/writer` });
  const tokens = Array.from({ length: 50 }, (_, index) => `${index} `);
  const folded = await stream('folded', tokens);
  writer.end('INPUT_REQUIRED');
  await until(
    'the task is folded',
    async () => (await query(databaseUrl, 'select from tasks.folds')).length > 0,
  );
  folded.task = await getTask(site.target(folded.agent, folded.bearer), folded.task.id);

  const obligations = [{ type: 'redact_regex', params: { pattern: '[0-9]{4}' } }];
  return {
    folded,
    plain: await stream('plain', STORY.before),
    // Its text is kept back in memory, so none is stored.
    redacted: await stream('redacted', [], { obligations }),
  };
}
