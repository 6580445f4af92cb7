import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import type { Registry } from '../support/registry.ts';
import { type Check, newScene } from './checks.ts';

const REPORT = 'artifacts/interoperability/a2a-registry-report.json';
const BUNDLE = 'artifacts/interoperability/a2a-registry-evidence-bundle.json';
const CHECKS_FILE = 'tests/release-gate/checks.ts';
const SCHEMAS = 'https://sankarshanmukhopadhyay.github.io/agent-registry-protocol/schemas';

export async function runCheck(check: Check, registry: Registry) {
  const scene = newScene();
  const [outcome] = await Promise.allSettled([check.run(registry, scene)]);
  // Nothing in a registry can be deleted. Most checks leave an agent, and it is taken out of use.
  await Promise.allSettled([registry.move(scene.agent, 'retired')]);

  const failure = outcome.status === 'rejected' ? String(outcome.reason.message) : undefined;
  const error = failure?.match(/ARPA-[A-Z2-]+/)?.[0] ?? null;
  return {
    ...check,
    passed: check.error ? error === check.error : failure === undefined,
    decision: failure === undefined ? 'accept' : 'reject',
    error,
    observed: outcome.status === 'fulfilled' ? outcome.value : failure,
  };
}

/** Writes the A2A profile's two evidence files under `root`. */
export async function writeEvidence(root: string, results: Awaited<ReturnType<typeof runCheck>>[]) {
  const report = {
    profile: 'https://arpa.example/profiles/a2a/1.0',
    implementation_release: manifest.version,
    generated_at: new Date().toISOString(),
    passed: results.filter(({ passed }) => passed).length,
    total: results.length,
    results: results.map(({ id, passed, decision, error }) => ({
      id,
      file: CHECKS_FILE,
      passed,
      decision,
      error,
    })),
  };
  const holds = (name?: string) =>
    name && results.every(({ invariant, passed }) => invariant !== name || passed);
  const bundle = {
    type: 'arpa-a2a-registry-evidence-bundle',
    implementation_release: manifest.version,
    report: REPORT,
    mapping: 'docs/reference/standards.md',
    publication_schema: `${SCHEMAS}/a2a-publication-projection.schema.json`,
    compatibility_schema: `${SCHEMAS}/a2a-card-compatibility-result.schema.json`,
    anab_assurance_schema: null,
    vector_manifest: CHECKS_FILE,
    invariants: [...new Set(results.map(({ invariant }) => invariant))].filter(holds),
    observations: Object.fromEntries(results.map(({ id, observed }) => [id, observed])),
  };
  await mkdir(dirname(join(root, REPORT)), { recursive: true });
  await writeFile(join(root, REPORT), `${JSON.stringify(report, null, 2)}\n`);
  await writeFile(join(root, BUNDLE), `${JSON.stringify(bundle, null, 2)}\n`);
  return { report, bundle };
}
