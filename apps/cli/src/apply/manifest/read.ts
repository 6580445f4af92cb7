import { channelFingerprintOf, ChannelSecret, ChannelUrl } from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { z } from 'zod';
import { readDocumentText } from '../../document-file.ts';
import {
  outsideScope,
  type Path,
  type Place,
  type Problem,
  problemAt,
  refusalAt,
} from '../problems.ts';
import type { Scope } from '../scope.ts';
import { check } from './check.ts';
import { filesAt } from './files.ts';
import { type LocatedDocument, parseLocated } from './located-yaml.ts';
import type { Cedar, Intent, Located, Manifest, Secrets } from './manifest.ts';
import { cedarOf, certificatesOf, jwksOf, pemOf, secretOf } from './references.ts';
import {
  AgentEntry,
  AgreementEntry,
  ChannelEntry,
  ConnectionEntry,
  GrantEntry,
  GuardrailEntry,
  IssuerEntry,
  PeerEntry,
  Portable,
  type ReachFields,
  Sections,
  Versioned,
} from './schema.ts';

type Section = keyof typeof Sections.shape;

/** The field that refers to something, and the reading of that. */
type Read<Found> = [field: string, found: Promise<Found>];

type SecretName = 'credential' | 'bearer' | 'url' | 'secret';
type SecretFields = Partial<Record<`${SecretName}${'File' | 'Env'}`, string>>;

interface Reading {
  manifest: Manifest;
  problems: Problem[];
}

/** What an owner's key cannot change. */
const FOR_ADMINS: Section[] = ['issuers', 'guardrails', 'grants'];

const Named = z.object({ name: z.string().trim().toLowerCase() });

async function readDocument(
  document: LocatedDocument,
  environment: NodeJS.ProcessEnv,
  { manifest, problems }: Reading,
): Promise<void> {
  function checked<Schema extends z.ZodType>(
    schema: Schema,
    value: unknown,
    ...path: Path
  ): z.output<Schema> | undefined {
    const result = check(schema, value, document, path);
    problems.push(...result.problems);
    return result.data;
  }

  const { scope } = manifest;
  if (!checked(Versioned, document.value)) return;
  // Keys that start with x- are places for anchors.
  const sections: Record<string, unknown> = Object.fromEntries(
    Object.entries(document.value as object).filter(([key]) => !key.startsWith('x-')),
  );
  checked(Sections, sections);

  const valuesOf = (section: Section): unknown[] =>
    Sections.shape.agents.safeParse(sections[section]).data ?? [];

  function entriesOf<Schema extends z.ZodObject>(
    section: Section,
    schema: Schema,
  ): (z.output<Schema> & Located & { inPolicy: Cedar['within'] })[] {
    if (scope.role === 'owner' && FOR_ADMINS.includes(section) && valuesOf(section).length > 0) {
      const message = `Only an admin can apply ${section}. Keep them in files of their own.`;
      problems.push({ ...problemAt(document.placeOf([section]), message), code: 'not_permitted' });
      return [];
    }
    return valuesOf(section).flatMap((value, index) => {
      const entry = checked(Portable.pipe(schema as z.ZodType), value, section, index);
      if (!entry) return [];
      return {
        ...(entry as z.output<Schema>),
        at: (...path: Path) => document.placeOf([section, index, ...path]),
        inPolicy: (line: number, column: number) =>
          document.placeInBlock([section, index, 'policy'], line, column),
      };
    });
  }

  /** Gives the entry with what it refers to, unless some of that cannot be read. */
  async function withRead<Entry extends Located, Found extends Record<string, unknown>>(
    entry: Entry,
    reads: { [Member in keyof Found]: Read<Found[Member]> },
  ): Promise<(Entry & Found)[]> {
    const before = problems.length;
    const members = Object.entries<Read<unknown>>(reads).map(async ([member, [field, found]]) => [
      member,
      await found.catch((error: unknown) => problems.push(refusalAt(entry.at(field), error))),
    ]);
    const found = Object.fromEntries(await Promise.all(members)) as Found;
    return problems.length === before ? [{ ...entry, ...found }] : [];
  }

  const unlessAuditor = <Found>(read: () => Promise<Found>): Promise<Found | undefined> =>
    scope.role === 'auditor' ? Promise.resolve(undefined) : read();

  /** The fields `NAMEFile` and `NAMEEnv` say where the secret is. */
  function secretIn(
    entry: Located & SecretFields,
    name: SecretName,
    form?: z.ZodType<string>,
  ): Read<string | undefined> {
    const [file, variable] = [entry[`${name}File`], entry[`${name}Env`]];
    return [
      `${name}${file ? 'File' : 'Env'}`,
      unlessAuditor(() => secretOf(entry, { file, variable, form }, environment)),
    ];
  }

  function reachIn(entry: Located & ReachFields): Record<keyof Secrets, Read<string | undefined>> {
    const pemIn = (field: 'caFile' | 'certFile' | 'keyFile'): Read<string | undefined> => [
      field,
      unlessAuditor(() => pemOf(entry, entry[field])),
    ];
    return {
      credential: secretIn(entry, 'credential'),
      ca: pemIn('caFile'),
      cert: pemIn('certFile'),
      key: pemIn('keyFile'),
    };
  }

  const cedarIn = (
    entry: Parameters<typeof cedarOf>[0] & { inPolicy: Cedar['within'] },
  ): Read<Cedar | undefined> => ['policyFile', cedarOf(entry, entry.inPolicy)];

  function faultyIn(section: 'agents' | 'issuers'): string[] {
    const sound = new Set(manifest[section].map(({ name }) => name));
    return valuesOf(section)
      .flatMap((value) => Named.safeParse(value).data?.name ?? [])
      .filter((name) => !sound.has(name));
  }

  for (const entry of entriesOf('issuers', IssuerEntry)) {
    const read = await withRead(entry, {
      jwks: ['jwksFile', jwksOf(entry, entry.jwksFile)],
      ca: ['caFile', certificatesOf(entry, entry.caFile)],
      bearer: secretIn(entry, 'bearer'),
    });
    manifest.issuers.push(...read);
  }
  for (const entry of entriesOf('agents', AgentEntry)) {
    const { owner = scope.owner ?? entry.name } = entry;
    if (scope.owner && owner !== scope.owner) problems.push(outsideScope(entry.at('owner'), scope));
    else manifest.agents.push(...(await withRead({ ...entry, owner }, reachIn(entry))));
  }
  manifest.faultyIssuers.push(...faultyIn('issuers'));
  manifest.faultyAgents.push(...faultyIn('agents'));
  for (const entry of entriesOf('guardrails', GuardrailEntry)) {
    const [read] = await withRead(entry, { cedar: cedarIn(entry) });
    if (read?.cedar) manifest.guardrails.push({ ...read, cedar: read.cedar });
  }
  manifest.grants.push(...entriesOf('grants', GrantEntry));
  for (const entry of entriesOf('agreements', AgreementEntry))
    manifest.agreements.push(...(await withRead(entry, { cedar: cedarIn(entry) })));
  for (const entry of entriesOf('connections', ConnectionEntry))
    manifest.connections.push(...(await withRead(entry, { cedar: cedarIn(entry) })));
  for (const entry of entriesOf('peers', PeerEntry))
    manifest.peers.push(...(await withRead(entry, { ...reachIn(entry), cedar: cedarIn(entry) })));
  for (const entry of entriesOf('channels', ChannelEntry)) {
    const secrets = {
      givenUrl: secretIn(entry, 'url', ChannelUrl),
      secret: secretIn(entry, 'secret', ChannelSecret),
    };
    for (const { givenUrl, ...read } of await withRead(entry, secrets)) {
      const { url = givenUrl, owner = scope.owner } = read;
      const fingerprint =
        url && scope.role !== 'auditor' ? await channelFingerprintOf({ ...read, url }) : undefined;
      manifest.channels.push({ ...read, url, owner, fingerprint });
    }
  }
}

const startOf = (file: string): Place => ({ file, line: 1, column: 1, field: '' });

async function readFile(
  file: string,
  environment: NodeJS.ProcessEnv,
  reading: Reading,
): Promise<void> {
  const invalid = (fault: string): Error => invalidRequest(`The file ${fault}.`);
  const { documents, problems } = parseLocated(file, await readDocumentText(file, invalid));
  reading.problems.push(...problems);
  if (documents.length + problems.length === 0)
    reading.problems.push(
      problemAt(startOf(file), 'The file is empty. Start it with `version: 1`.'),
    );
  for (const document of documents) await readDocument(document, environment, reading);
}

/** Goes on past a problem, so that all of them can be reported at once. */
export async function readManifest(
  paths: string[],
  scope: Scope,
  environment: NodeJS.ProcessEnv,
  intent: Intent = {},
): Promise<Reading> {
  const manifest = {
    scope,
    intent,
    start: startOf(paths[0] ?? ''),
    issuers: [],
    agents: [],
    guardrails: [],
    grants: [],
    agreements: [],
    connections: [],
    peers: [],
    channels: [],
    faultyAgents: [],
    faultyIssuers: [],
  };
  const reading: Reading = { manifest, problems: [] };
  const reportAt = (path: string) => (error: unknown) =>
    void reading.problems.push(refusalAt(startOf(path), error));
  for (const path of paths) {
    for (const file of (await filesAt(path).catch(reportAt(path))) ?? [])
      await readFile(file, environment, reading).catch(reportAt(file));
  }
  return reading;
}
