// What an entry names but does not hold: Cedar files, secrets, certificates and key sets.
import { dirname, isAbsolute, join } from 'node:path';
import { Credential, readJwks } from '@handfast/contracts';
import { tidySource } from '@handfast/decision';
import { invalidRequest } from '@handfast/errors';
import type { z } from 'zod';
import { readPemFile } from '../../agents/reach-options.ts';
import { readCredentialFile } from '../../credential-file.ts';
import { readJwksFile } from '../../issuers/jwks-file.ts';
import { readPolicyFile } from '../../pairing/policy-file.ts';
import type { Cedar, Located } from './manifest.ts';

type Source = { file?: string; variable?: string };

const beside = (entry: Located, path: string): string =>
  isAbsolute(path) ? path : join(dirname(entry.at().file), path);

export async function cedarOf(
  entry: Located & { policy?: string; policyFile?: string },
  withinBlock: Cedar['within'],
): Promise<Cedar | undefined> {
  const { policy, policyFile } = entry;
  if (policy) return { source: tidySource(policy), place: entry.at('policy'), within: withinBlock };
  if (!policyFile) return undefined;
  const [file, place] = [beside(entry, policyFile), entry.at('policyFile')];
  const source = tidySource(await readPolicyFile(file));
  return { source, place, within: (line, column) => ({ ...place, file, line, column }) };
}

/** `form` is what the secret must be besides one line of text. */
export async function secretOf(
  entry: Located,
  { form, ...source }: Source & { form?: z.ZodType<string> },
  environment: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const text = await lineOf(entry, source, environment);
  const [issue] = form?.optional().safeParse(text).error?.issues ?? [];
  if (issue) throw invalidRequest(`What this holds is not valid: ${issue.message}.`);
  return text;
}

async function lineOf(
  entry: Located,
  { file, variable }: Source,
  environment: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  if (file) return readCredentialFile(beside(entry, file));
  if (!variable) return undefined;
  const text = environment[variable];
  const { data } = Credential.safeParse(text);
  if (data) return data;
  // The name is not repeated, in case the secret itself was written in its place.
  const fault = text ? 'must hold one line of up to 8192 ASCII characters' : 'is empty or not set';
  throw invalidRequest(`This environment variable ${fault}.`);
}

export async function pemOf(entry: Located, path: string | undefined): Promise<string | undefined> {
  return path && readPemFile(beside(entry, path));
}

/** As the gateway stores them, so that the two can be compared. */
export async function certificatesOf(
  entry: Located,
  path: string | undefined,
): Promise<string | undefined> {
  const text = await pemOf(entry, path);
  return text === undefined
    ? undefined
    : (await import('@handfast/outbound')).readCertificates(text, 'CA');
}

export async function jwksOf(
  entry: Located,
  path: string | undefined,
): Promise<string | undefined> {
  return path && JSON.stringify(readJwks(await readJwksFile(beside(entry, path))));
}
