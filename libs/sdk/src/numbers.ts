import { ExactNumber, isInteger, parseExact, stringifyJson } from '@handfast/json';

export interface NumberOptions {
  /**
   * Gives an integer past 2^53 as a `bigint`, and any other number that a double would change as an
   * `ExactNumber`. Without it they are rounded, as by `JSON.parse`. Both can always be sent.
   */
  exactNumbers?: boolean;
}

const exactly = (digits: string): bigint | ExactNumber =>
  isInteger(digits) ? BigInt(digits) : new ExactNumber(digits);

export async function readJson(response: Response, options: NumberOptions): Promise<unknown> {
  return parseExact(await response.text(), options.exactNumbers ? exactly : Number);
}

export function writeJson(value: object): string {
  return stringifyJson(value, undefined, (_, member) =>
    typeof member === 'bigint' ? new ExactNumber(`${member}`) : member,
  );
}
