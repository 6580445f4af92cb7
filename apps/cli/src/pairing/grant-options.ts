import { type Command, InvalidArgumentError } from 'commander';
import type { Arguments } from '../admin/client.ts';
import { parseScope } from '../scopes/selection.ts';
import { repeatable } from '../usage.ts';
import { parseExpiry } from './expiry.ts';
import { readPolicyFile } from './policy-file.ts';

export type Grant = Omit<Arguments<'draftConnection'>, 'agent' | 'peer'>;

export interface GrantFlags {
  scope?: Grant['scopes'];
  policy?: string;
  obligation?: Grant['obligations'];
  requireDpop?: boolean;
  purpose?: string;
  expires?: string;
}

function parseObligation(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError(`Give JSON in quotes, such as '{"type":"...","params":{}}'.`);
  }
}

/** The options of every command that writes terms. `byDefault` says what is granted without any. */
export function withRuleFlags(
  command: Command,
  byDefault = 'a2a.converse, for plain messages',
): Command {
  return command
    .option(
      '--scope <scope>',
      `a scope to grant; repeatable (default without --policy: ${byDefault})`,
      repeatable(parseScope),
    )
    .option('--policy <file>', 'your own Cedar rules, in UTF-8')
    .option('--obligation <json>', "ARP's {type, params}; repeatable", repeatable(parseObligation))
    .option('--require-dpop', "refuse the bearer without a proof by the caller's key")
    .option('--purpose <text>', 'what the connection is for');
}

/** The same, for one connection. */
export function withGrantFlags(command: Command, byDefault?: string): Command {
  return withRuleFlags(command, byDefault).option(
    '--expires <when>',
    'a duration, or a date such as 2030-01-31, meaning 00:00 UTC (default: 30d)',
    (text) => parseExpiry(text, Date.now()),
  );
}

export async function grantOf({
  scope,
  policy,
  obligation = [],
  requireDpop,
  purpose,
  expires,
}: GrantFlags): Promise<Grant> {
  return {
    purpose,
    scopes: scope,
    policy: policy === undefined ? undefined : await readPolicyFile(policy),
    obligations: requireDpop ? [...obligation, { type: 'require_dpop', params: {} }] : obligation,
    expiresAt: expires,
  };
}
