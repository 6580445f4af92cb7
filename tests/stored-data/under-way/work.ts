import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect } from 'vitest';
import { listen } from '../../support/listener.ts';
import { getTask, stateOf, textOf } from '../../support/rpc.ts';
import { fixtureOf } from '../opened.ts';
import { type Site, UNDER_WAY } from '../site.ts';
import { type Neighbours, startNeighbours } from './neighbours.ts';
import { stageOf } from './stage.ts';

/** `npm test` has time for one folder. The later ones are a drill. */
export const FIRST = `0.1.0${UNDER_WAY}`;

export type Work = ReturnType<typeof workIn>;

/** Serves the documents that the partner served then, and now takes what it is sent. */
async function startPartner(documents: Record<string, string>) {
  const posts: Record<string, string[]> = { '/pair': [], '/didcomm': [] };
  const server = await listen(async (request, response) => {
    const { url = '' } = request;
    posts[url]?.push(await text(request));
    const body = url in posts ? '{"acknowledged":true}' : documents[url];
    response.writeHead(body ? 200 : 404).end(body);
  });
  return { ...server, posts };
}

/** Opens a folder of unfinished work for the tests of a suite, among the hosts that it names. */
export function workIn(name: string) {
  const fixture = fixtureOf(name);
  const { known } = fixture;
  const running = {} as {
    site: Site;
    neighbours: Neighbours;
    partner: Awaited<ReturnType<typeof startPartner>>;
  };

  beforeAll(async () => {
    const neighbours = (running.neighbours = await startNeighbours({ receiverStatus: 200 }));
    neighbours.witness.held = known.cosigned;
    const partner = (running.partner = await startPartner(known.partner.documents));
    running.site = await fixture.open(
      stageOf(known.time, { neighbours: neighbours.url, partner: partner.url }),
    );
  });
  afterAll(async () => {
    await fixture.close();
    await Promise.all([running.neighbours?.stop(), running.partner?.stop()]);
  });

  const to = ({ agent, bearer }: any) => running.site.target(agent, bearer);
  const now = (open: any) => getTask(to(open), open.task.id);
  async function completed(open: any) {
    await expect.poll(async () => stateOf(await now(open))).toBe('COMPLETED');
    return now(open);
  }
  const replyTo = async (open: any) => textOf(await completed(open));
  return Object.assign(running, { fixture, known, to, now, completed, replyTo });
}
