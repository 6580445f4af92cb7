import type { Labels } from '@handfast/contracts';
import { InvalidArgumentError } from 'commander';
import { parseKeyword } from '../usage.ts';

/** The parser of an option that takes `KEY=VALUE`, and may be given several times. */
export function parseLabel(text: string, earlier: Labels = {}): Labels {
  const at = text.indexOf('=');
  if (at === -1) throw new InvalidArgumentError('Give a label as KEY=VALUE, such as tier=front.');
  return { ...earlier, [parseKeyword(text.slice(0, at))]: text.slice(at + 1).trim() };
}

/** As kubectl has it: `KEY=VALUE` sets a label, and `KEY-` removes one. */
export function parseLabelChange(
  text: string,
  earlier: Record<string, string | null> = {},
): Record<string, string | null> {
  const removed = /^([^=]+)-$/.exec(text.trim())?.[1];
  return { ...earlier, ...(removed ? { [parseKeyword(removed)]: null } : parseLabel(text)) };
}

export function describeLabels(labels: Labels = {}): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .sort()
    .join(', ');
}
