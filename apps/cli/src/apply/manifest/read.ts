import { HandfastError } from '@handfast/errors';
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
import type { Cedar, Located, Manifest, Secrets } from './manifest.ts';
import { cedarOf, credentialOf, pemOf } from './references.ts';
import {
  AgentEntry,
  ConnectionEntry,
  GrantEntry,
  GuardrailEntry,
  PeerEntry,
  Portable,
  type ReachFields,
  Sections,
  Versioned,
} from './schema.ts';

type Section = keyof typeof Sections.shape;

interface Reading {
  manifest: Manifest;
  problems: Problem[];
}

/** What an owner's key can neither read nor change. */
const FOR_ADMINS: Section[] = ['guardrails', 'grants'];

const Named = z.object({ name: z.string().trim().toLowerCase() });
const FAILED = Symbol('failed');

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

  const reportAt =
    (entry: Located, field: string) =>
    (error: unknown): typeof FAILED => {
      problems.push(refusalAt(entry.at(field), error));
      return FAILED;
    };

  async function secretsOf(entry: Located & ReachFields): Promise<Secrets | undefined> {
    if (scope.role === 'auditor') return {};
    const source = entry.credentialFile ? 'credentialFile' : 'credentialEnv';
    const credential = await credentialOf(entry, environment).catch(reportAt(entry, source));
    const pemIn = (
      field: 'caFile' | 'certFile' | 'keyFile',
    ): Promise<string | undefined | typeof FAILED> =>
      pemOf(entry, entry[field]).catch(reportAt(entry, field));
    const ca = await pemIn('caFile');
    const cert = await pemIn('certFile');
    const key = await pemIn('keyFile');
    const isRead = credential !== FAILED && ca !== FAILED && cert !== FAILED && key !== FAILED;
    return isRead ? { credential, ca, cert, key } : undefined;
  }

  for (const agent of entriesOf('agents', AgentEntry)) {
    const { owner = scope.owner ?? agent.name } = agent;
    const secrets = await secretsOf(agent);
    if (scope.owner && owner !== scope.owner) problems.push(outsideScope(agent.at('owner'), scope));
    else if (secrets) manifest.agents.push({ ...agent, owner, ...secrets });
  }
  const sound = new Set(manifest.agents.map(({ name }) => name));
  for (const value of valuesOf('agents')) {
    const name = Named.safeParse(value).data?.name;
    if (name && !sound.has(name)) manifest.faultyAgents.push(name);
  }
  for (const entry of entriesOf('guardrails', GuardrailEntry)) {
    const cedar = await cedarOf(entry, entry.inPolicy).catch(reportAt(entry, 'policyFile'));
    if (cedar && cedar !== FAILED) manifest.guardrails.push({ ...entry, cedar });
  }
  manifest.grants.push(...entriesOf('grants', GrantEntry));
  for (const entry of entriesOf('connections', ConnectionEntry)) {
    const cedar = await cedarOf(entry, entry.inPolicy).catch(reportAt(entry, 'policyFile'));
    if (cedar !== FAILED) manifest.connections.push({ ...entry, cedar });
  }
  for (const entry of entriesOf('peers', PeerEntry)) {
    const secrets = await secretsOf(entry);
    const cedar = await cedarOf(entry, entry.inPolicy).catch(reportAt(entry, 'policyFile'));
    if (secrets && cedar !== FAILED) manifest.peers.push({ ...entry, ...secrets, cedar });
  }
}

const startOf = (file: string): Place => ({ file, line: 1, column: 1, field: '' });

async function readFile(
  file: string,
  environment: NodeJS.ProcessEnv,
  reading: Reading,
): Promise<void> {
  const invalid = (fault: string): Error =>
    new HandfastError('invalid_request', `The file ${fault}.`);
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
): Promise<Reading> {
  const manifest = {
    scope,
    start: startOf(paths[0] ?? ''),
    agents: [],
    guardrails: [],
    grants: [],
    connections: [],
    peers: [],
    faultyAgents: [],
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
