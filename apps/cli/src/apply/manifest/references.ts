// What an entry names but does not hold: Cedar files, credentials and certificates.
import { dirname, isAbsolute, join } from 'node:path';
import { Credential } from '@handfast/contracts';
import { tidySource } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { readPemFile } from '../../agents/reach-options.ts';
import { readCredentialFile } from '../../credential-file.ts';
import { readPolicyFile } from '../../pairing/policy-file.ts';
import type { Cedar, Located } from './manifest.ts';
import type { ReachFields } from './schema.ts';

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

export async function credentialOf(
  entry: Located & ReachFields,
  environment: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  if (entry.credentialFile) return readCredentialFile(beside(entry, entry.credentialFile));
  if (!entry.credentialEnv) return undefined;
  const text = environment[entry.credentialEnv];
  const { data } = Credential.safeParse(text);
  if (data) return data;
  // The name is not repeated, in case the secret itself was written in its place.
  const fault = text ? 'must hold one line of up to 8192 ASCII characters' : 'is empty or not set';
  throw new HandfastError('invalid_request', `This environment variable ${fault}.`);
}

export async function pemOf(entry: Located, path: string | undefined): Promise<string | undefined> {
  return path && readPemFile(beside(entry, path));
}
