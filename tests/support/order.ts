import { readFileSync } from 'node:fs';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { ESSENTIAL } from './essential.ts';

const LONGEST = /\/(package|production|chaos|console|partners|archive|witnesses|apply)\.test\.ts$/;

/**
 * The longest files go first, so that none is left to run alone at the end. Those that share a
 * gateway go last, since it costs CPU for as long as it is up.
 */
function rankOf({ moduleId }: TestSpecification): number {
  if (ESSENTIAL.test(moduleId)) return -1;
  if (LONGEST.test(moduleId)) return 0;
  if (!moduleId.includes('/tests/')) return 2;
  return readFileSync(moduleId, 'utf8').includes('sharedGateway') ? 3 : 1;
}

export class Order extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}
