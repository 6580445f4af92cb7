import { describe } from 'vitest';
import { checkRecord, finishCommonWork } from './every-version.ts';
import { FIRST, workIn } from './work.ts';

describe(`the work in ${FIRST}`, () => {
  const work = workIn(FIRST);
  finishCommonWork(work);
  checkRecord(work);
});
