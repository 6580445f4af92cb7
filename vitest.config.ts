import { defineConfig } from 'vitest/config';
import { Order } from './tests/support/order.ts';

export default defineConfig({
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
    expect: { poll: { timeout: 20_000, interval: 100 } },
    projects: [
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
          exclude: ['tests/containers/**', '**/node_modules/**'],
          globalSetup: ['tests/support/cluster-template.ts', 'tests/support/shared-gateway.ts'],
        },
      },
    ],
  },
});
