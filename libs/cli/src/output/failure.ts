import { inspect } from 'node:util';
import { HandfastError, messageOf } from '@handfast/errors';
import { type Command, CommanderError } from 'commander';
import { UsageError } from '../usage.ts';
import { print, printJson, wantsJson } from './print.ts';
import { indented } from './text.ts';

const EXIT = { done: 0, refused: 1, usage: 2 } as const;

function usageMessageOf({ code, message }: CommanderError): string {
  return code === 'commander.help'
    ? 'Name a command. Add --help to see them.'
    : message.replace(/^error: /, '');
}

/** Says why a command ended early, and gives its exit status. */
export async function reportFailure(program: Command, error: unknown): Promise<number> {
  const json = wantsJson(program);

  // Commander has written its own message, or the help or version that was asked for.
  if (error instanceof CommanderError) {
    if (error.exitCode === EXIT.done) return EXIT.done;
    const message = usageMessageOf(error);
    if (json) await printJson({ error: { code: 'invalid_request', message } });
    return EXIT.usage;
  }

  const expected = error instanceof HandfastError;
  const [sentence, ...details] = (expected ? error.message : inspect(error)).split('\n');
  await print([`error: ${sentence}`, ...details.flatMap(indented)], process.stderr);
  if (json) {
    const code = expected ? error.code : 'internal';
    await printJson({ error: { code, message: messageOf(error) } });
  }
  return error instanceof UsageError ? EXIT.usage : EXIT.refused;
}
