import { setTimeout as delay } from 'node:timers/promises';
import { hasCode } from '@handfast/errors';
import { stopRequested } from '@handfast/host';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { print, printJson } from '../output/print.ts';
import { parseSince } from '../pairing/expiry.ts';
import { examples } from '../usage.ts';

const POLL_MS = 250;

/** Goes on from its cursor after an outage, so no event is missed or repeated. */
async function follow(subject: string | undefined, since: string | undefined): Promise<void> {
  let cursor: string | undefined;
  let isWaiting = false;
  // The reader of a pipe may leave, as `head` does.
  let isRead = true;
  process.stdout.once('error', () => (isRead = false));
  while (isRead) {
    try {
      const page = await call('listEvents', { subject, since, cursor });
      const { items, next_cursor, more, begins = [] } = page;
      for (const { log, position, after } of begins) {
        const note = `The log of ${log} begins at position ${position}, after ${after}. Earlier events have been archived.`;
        await print([note], process.stderr);
      }
      if (!cursor) await print(['Following events. Press Ctrl-C to stop.'], process.stderr);
      if (items.length > 0) await print(items.map((event) => JSON.stringify(event)));
      [cursor, isWaiting] = [next_cursor, false];
      if (more) continue;
    } catch (error) {
      if (!cursor || !hasCode(error, 'unavailable')) throw error;
      if (!isWaiting) await print([`${error.message} Waiting for it.`], process.stderr);
      isWaiting = true;
    }
    await delay(POLL_MS);
  }
}

export function addTapCommands(program: Command): void {
  program
    .command('tap')
    .description('print events as they happen, one CloudEvent a line, until stopped')
    .argument('[subject]', 'such as policy.CallDecided or "handfast.events.tasks.>" (default: all)')
    .option('--since <time>', 'begin in the past: a duration such as 10m, or a date', (text) =>
      parseSince(text, Date.now()),
    )
    .addHelpText('after', examples('tap', 'tap policy.CallDecided --since 1h'))
    .action(async (subject: string | undefined, { since }: { since?: string }) => {
      await Promise.race([follow(subject, since), stopRequested()]);
      process.exit();
    });

  program
    .command('asyncapi')
    .description('print the subjects and schemas of all events, as an AsyncAPI file')
    .addHelpText('after', examples('asyncapi > asyncapi.json'))
    .action(async () => printJson((await import('@handfast/admin-api')).asyncApiDocument()));
}
