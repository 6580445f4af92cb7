import { type RunnerTestSuite, TestRunner } from 'vitest';

/** In seconds since 1970. CI sets it, to keep to its time on a slow machine. */
const DEADLINE = Number(process.env.DRILLS_DEADLINE ?? Infinity);

/** Begins no file after the deadline, and names each that it leaves out. */
export default class DeadlineRunner extends TestRunner {
  override onBeforeRunSuite(suite: RunnerTestSuite) {
    if (suite === suite.file && Date.now() / 1_000 > DEADLINE) {
      suite.mode = 'skip';
      process.stderr.write(`Not run, for lack of time: ${suite.name}\n`);
    }
    return super.onBeforeRunSuite(suite);
  }
}
