import { HandfastError } from '@handfast/errors';

/** The command line is at fault, so the exit status is 2. */
export class UsageError extends HandfastError {
  constructor(message: string) {
    super('invalid_request', message);
  }
}

/** The closing section of a command's help. */
export function examples(...commands: string[]): string {
  const heading = commands.length === 1 ? 'Example:' : 'Examples:';
  return ['', heading, ...commands.map((command) => `  handfast ${command}`)].join('\n');
}

/** The parser of an option that may be given several times. */
export function repeatable<Value>(
  parse: (text: string) => Value,
): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function parseKeyword(text: string): string {
  return text.trim().toLowerCase();
}

/** A word that can be pasted into a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w%+,./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export const AGENT_REFERENCE = "the agent's name, DID or registry id";
