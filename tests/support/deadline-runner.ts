import { type RunnerTestSuite, TestRunner } from 'vitest';
import { ESSENTIAL } from './essential.ts';

/** In seconds since 1970. CI sets it, to keep to its time on a slow machine. */
const DEADLINE = Number(process.env.DRILLS_DEADLINE ?? Infinity);

/** Begins only the essential files after the deadline, and names each that it leaves out. */
export default class DeadlineRunner extends TestRunner {
  override onBeforeRunSuite(suite: RunnerTestSuite) {
    const isLate = Date.now() / 1_000 > DEADLINE;
    if (suite === suite.file && isLate && !ESSENTIAL.test(suite.file.filepath)) {
      suite.mode = 'skip';
      process.stderr.write(`Not run, for lack of time: ${suite.name}\n`);
    }
    return super.onBeforeRunSuite(suite);
  }
}
