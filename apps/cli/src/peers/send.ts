import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Part, Task } from '@handfast/a2a';
import { stringifyJson } from '@handfast/json/exact-numbers';
import type { Command } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { print, printResult, wantsJson } from '../output/print.ts';
import { examples, parseKeyword, shellWord, UsageError } from '../usage.ts';

const POLL_MS = 1_000;

interface SendOptions extends Pick<Arguments<'sendCall'>, 'from' | 'to' | 'transport'> {
  task?: string;
  context?: string;
  wait: boolean;
}

function describePart({ text, data, url, filename, mediaType }: Part): string[] {
  if (text !== undefined) return text.split(/\r?\n/);
  if (data !== undefined) return stringifyJson(data, 2).split('\n');
  return [`[file: ${url ?? filename ?? mediaType ?? 'unnamed'}]`];
}

function noteOn({ id, status: { state } }: Task, { from, to }: SendOptions): string | undefined {
  if (state === 'TASK_STATE_COMPLETED') return undefined;
  if (state === 'TASK_STATE_INPUT_REQUIRED')
    return `To answer: handfast send --from ${shellWord(from)} --to ${shellWord(to)} --task ${id} TEXT`;
  return `The task ${id} is ${state.slice('TASK_STATE_'.length)}.`;
}

async function send(text: string, options: SendOptions, command: Command): Promise<void> {
  if (!text.trim()) throw new UsageError('The message is empty.');
  const { from, to, transport, wait } = options;
  const { isPending } = await import('@handfast/a2a');
  const { arpOutcomeOf } = await import('@handfast/arp');
  let task = await call('sendCall', {
    from,
    to,
    transport,
    returnImmediately: !wait,
    message: {
      messageId: randomUUID(),
      role: 'ROLE_USER',
      parts: [{ text }],
      taskId: options.task?.trim(),
      contextId: options.context?.trim(),
    },
  });
  const connectionId = task.metadata?.['connection_id'];
  const pinned = typeof connectionId === 'string' ? connectionId : to;
  if (wait) {
    while (isPending(task)) {
      await delay(POLL_MS);
      task = await call('showCall', { from, to: pinned, taskId: task.id });
    }
  }
  await printResult(command, task, ({ status }) =>
    (status.message?.parts ?? []).flatMap(describePart),
  );
  const note = noteOn(task, options);
  if (note && !wantsJson(command)) await print([note], process.stderr);
  if (arpOutcomeOf(task).denial) process.exitCode = 1;
}

export function addSendCommand(program: Command): void {
  program
    .command('send')
    .description('call another agent as a hosted agent, and print its reply')
    .argument('<text>', 'the message')
    .requiredOption('--from <agent>', 'the hosted agent that calls: name, DID or registry id')
    .requiredOption(
      '--to <peer>',
      "a hosted agent's name, a DID, a card's URL or a connection's id",
    )
    .option('--task <id>', 'answer the question that this task asks')
    .option('--context <id>', 'begin the task in this context')
    .option('--transport <name>', 'a2a or didcomm (default: a2a)', parseKeyword)
    .option('--no-wait', 'return as soon as the task exists')
    .addHelpText(
      'after',
      examples(
        "send --from support --to billing 'Is invoice 17 paid?'",
        "send --from support --to did:web:ada.agent --json 'Hello'",
      ),
    )
    .action(send);
}
