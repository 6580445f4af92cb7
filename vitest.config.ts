import { defineConfig, type TestProjectConfiguration } from 'vitest/config';
import { Order } from './tests/support/order.ts';

/** The long tests: those that break servers, or need a browser, a second gateway or other programs. */
const DRILLS = [
  'access/sign-in',
  'chaos/chaos',
  'chaos/neighbours',
  'chaos/restore',
  'console/*',
  'crash',
  'evidence/archive',
  'evidence/erasure',
  'evidence/replay',
  'evidence/retention',
  'evidence/tampering',
  'fleet',
  'incidents/channels',
  'incidents/runbook',
  'keys/rotation',
  'keys/vault',
  'operations/manifests',
  'operations/nats-account',
  'operations/production',
  'operations/taps',
  'operations/telemetry',
  'outages',
  'outbound/partners',
  'package',
  'pairing/company-network',
  'pairing/guide',
  'pairing/outages',
  'pairing/partners',
  'renewal/partners',
  'running',
  'runtimes/takeover',
  'stored-data/under-way/later-versions',
  'stopping-calls',
  'upgrade/upgrade',
  'witnesses/witnesses',
].map((name) => `tests/${name}.test.ts`);

const PROJECTS: TestProjectConfiguration[] = [
  {
    extends: true,
    test: {
      name: 'unit',
      include: ['{apps,libs,services,bench,scripts}/**/*.test.ts'],
      exclude: ['**/*.int.test.ts', '**/node_modules/**'],
    },
  },
  {
    extends: true,
    test: {
      name: 'integration',
      include: ['{apps,libs,services}/**/*.int.test.ts'],
      globalSetup: 'libs/testing/src/global-servers.ts',
    },
  },
  {
    extends: true,
    test: {
      name: 'end-to-end',
      include: ['tests/**/*.test.ts'],
      exclude: [...DRILLS, 'tests/containers/**', '**/node_modules/**'],
      globalSetup: ['tests/support/cluster-template.ts', 'tests/support/shared-gateway.ts'],
    },
  },
];

const DRILL_PROJECT: TestProjectConfiguration = {
  extends: true,
  test: {
    name: 'drills',
    include: DRILLS,
    runner: 'tests/support/deadline-runner.ts',
    globalSetup: 'tests/support/cluster-template.ts',
  },
};

export default defineConfig(({ mode }) => ({
  test: {
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // More than the two cores of CI, since many tests wait out a lease or an expiry.
    maxWorkers: 3,
    sequence: { sequencer: Order },
    // Files share a worker's modules, which saves loading the libraries a hundred times.
    isolate: false,
    unstubEnvs: true,
    silent: 'passed-only',
    // Longer than an idle job rests.
    expect: { poll: { timeout: 30_000, interval: 100 } },
    projects: mode === 'drills' ? [DRILL_PROJECT] : PROJECTS,
  },
}));
