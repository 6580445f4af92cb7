import type { ReachOptions } from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import type { Command } from 'commander';
import { readCredentialFile } from '../credential-file.ts';
import { readTextFile } from '../text-file.ts';
import { repeatable } from '../usage.ts';

const MAX_PEM_BYTES = 64 * 1024;

/** Commander gives false for a flag's `--no-` form. */
export interface ReachFlags {
  endpoint?: string | false;
  credentialFile?: string | false;
  credentialHeader?: string;
  oauthTokenUrl?: string | false;
  oauthClientId?: string;
  oauthScope?: string[] | false;
  caFile?: string | false;
  certFile?: string | false;
  keyFile?: string;
  forwardHeader?: string[] | false;
}

/** How a runtime or a peer is reached. */
export function withReachFlags(command: Command): Command {
  return command
    .option('--endpoint <url>', 'send calls here, whatever its card says')
    .option('--credential-file <file>', "holds the secret that it asks for, or the OAuth client's")
    .option('--credential-header <name>', 'default: as its card says, or a bearer')
    .option('--oauth-token-url <url>', 'get access tokens here, with client credentials')
    .option('--oauth-client-id <id>', 'the OAuth client')
    .option('--oauth-scope <scope>', 'a scope to ask for; repeatable', repeatable(String))
    .option('--ca-file <file>', 'trust this CA for it, in place of the public ones (PEM)')
    .option('--cert-file <file>', 'show it this client certificate (PEM)')
    .option('--key-file <file>', "the client certificate's key (PEM)")
    .option(
      '--forward-header <name>',
      "pass this header of the caller's on; repeatable",
      repeatable(String),
    );
}

/** For a command that keeps whatever is left out. */
export function withReachRemovals(command: Command): Command {
  return command
    .option('--no-endpoint', 'go by its card again')
    .option('--no-credential-file', 'forget the credential, or the OAuth client')
    .option('--no-oauth-token-url', 'send the credential itself, and no access token')
    .option('--no-oauth-scope', 'ask for no scope')
    .option('--no-ca-file', 'trust the public authorities again')
    .option('--no-cert-file', 'forget the client certificate and its key')
    .option('--no-forward-header', 'pass no header on');
}

export function readPemFile(path: string): Promise<string> {
  return readTextFile(path, MAX_PEM_BYTES, (fault) =>
    invalidRequest(`The PEM file ${path} ${fault}.`),
  );
}

export const orNull = (flag: string | false | undefined): string | null | undefined =>
  flag === false ? null : flag;

export async function fileOf(
  flag: string | false | undefined,
  read: (path: string) => Promise<string>,
): Promise<string | null | undefined> {
  return typeof flag === 'string' ? read(flag) : orNull(flag);
}

export async function reachOf(flags: ReachFlags): Promise<ReachOptions> {
  return {
    endpoint: orNull(flags.endpoint),
    credential: await fileOf(flags.credentialFile, readCredentialFile),
    credentialHeader: flags.credentialHeader,
    oauthTokenUrl: orNull(flags.oauthTokenUrl),
    oauthClientId: flags.oauthClientId,
    oauthScopes: flags.oauthScope === false ? [] : flags.oauthScope,
    ca: await fileOf(flags.caFile, readPemFile),
    cert: await fileOf(flags.certFile, readPemFile),
    key: (await fileOf(flags.keyFile, readPemFile)) ?? undefined,
    forwardHeaders: flags.forwardHeader === false ? [] : flags.forwardHeader,
  };
}
