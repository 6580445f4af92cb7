import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    dir: import.meta.dirname,
    include: ['*.test.ts'],
    // They publish the same ports.
    fileParallelism: false,
    // A test may go on from the one before it.
    bail: 1,
    reporters: 'verbose',
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
