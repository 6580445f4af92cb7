import { HandfastError } from '@handfast/errors';
import { z } from 'zod';
import { readDocumentText } from '../../document-file.ts';
import { type Path, type Place, type Problem, problemAt, refusalAt } from '../problems.ts';
import { check } from './check.ts';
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

interface Reading {
  manifest: Manifest;
  problems: Problem[];
}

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

  if (!checked(Versioned, document.value)) return;
  // Keys that start with x- are places for anchors.
  const sections: Record<string, unknown> = Object.fromEntries(
    Object.entries(document.value as object).filter(([key]) => !key.startsWith('x-')),
  );
  checked(Sections, sections);

  const valuesOf = (section: keyof typeof Sections.shape): unknown[] =>
    Sections.shape.agents.safeParse(sections[section]).data ?? [];

  function entriesOf<Schema extends z.ZodObject>(
    section: keyof typeof Sections.shape,
    schema: Schema,
  ): (z.output<Schema> & Located & { inPolicy: Cedar['within'] })[] {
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
    (place: Place) =>
    (error: unknown): typeof FAILED => {
      problems.push(refusalAt(place, error));
      return FAILED;
    };

  async function secretsOf(entry: Located & ReachFields): Promise<Secrets | undefined> {
    const place = entry.at(entry.credentialFile ? 'credentialFile' : 'credentialEnv');
    const credential = await credentialOf(entry, environment).catch(reportAt(place));
    const pemIn = (
      field: 'caFile' | 'certFile' | 'keyFile',
    ): Promise<string | undefined | typeof FAILED> =>
      pemOf(entry, entry[field]).catch(reportAt(entry.at(field)));
    const ca = await pemIn('caFile');
    const cert = await pemIn('certFile');
    const key = await pemIn('keyFile');
    const isRead = credential !== FAILED && ca !== FAILED && cert !== FAILED && key !== FAILED;
    return isRead ? { credential, ca, cert, key } : undefined;
  }

  for (const agent of entriesOf('agents', AgentEntry)) {
    const secrets = await secretsOf(agent);
    if (secrets) manifest.agents.push({ ...agent, ...secrets });
  }
  for (const value of valuesOf('agents')) {
    const name = Named.safeParse(value).data?.name;
    if (name && !manifest.agents.some((agent) => agent.name === name))
      manifest.faultyAgents.push(name);
  }
  for (const entry of entriesOf('guardrails', GuardrailEntry)) {
    const cedar = await cedarOf(entry, entry.inPolicy).catch(reportAt(entry.at('policyFile')));
    if (cedar && cedar !== FAILED) manifest.guardrails.push({ ...entry, cedar });
  }
  manifest.grants.push(...entriesOf('grants', GrantEntry));
  for (const entry of entriesOf('connections', ConnectionEntry)) {
    const cedar = await cedarOf(entry, entry.inPolicy).catch(reportAt(entry.at('policyFile')));
    if (cedar !== FAILED) manifest.connections.push({ ...entry, cedar });
  }
  for (const entry of entriesOf('peers', PeerEntry)) {
    const secrets = await secretsOf(entry);
    const cedar = await cedarOf(entry, entry.inPolicy).catch(reportAt(entry.at('policyFile')));
    if (secrets && cedar !== FAILED) manifest.peers.push({ ...entry, ...secrets, cedar });
  }
}

/** Goes on past a problem, so that all of them can be reported at once. */
export async function readManifest(
  files: string[],
  environment: NodeJS.ProcessEnv,
): Promise<Reading> {
  const manifest = {
    agents: [],
    guardrails: [],
    grants: [],
    connections: [],
    peers: [],
    faultyAgents: [],
  };
  const reading: Reading = { manifest, problems: [] };
  for (const file of files) {
    const start = { file, line: 1, column: 1, field: '' };
    const invalid = (fault: string): Error =>
      new HandfastError('invalid_request', `The file ${fault}.`);
    try {
      const { documents, problems } = parseLocated(file, await readDocumentText(file, invalid));
      reading.problems.push(...problems);
      if (documents.length + problems.length === 0)
        reading.problems.push(problemAt(start, 'The file is empty. Start it with `version: 1`.'));
      for (const document of documents) await readDocument(document, environment, reading);
    } catch (error) {
      reading.problems.push(refusalAt(start, error));
    }
  }
  return reading;
}
