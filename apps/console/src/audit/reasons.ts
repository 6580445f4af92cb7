import { SETUP } from '../api/setup.ts';
import { sentenceOf } from '../ui/words.ts';

const UNAPPROVED = {
  approval_refused: 'The call was held, and then refused.',
  approval_expired: 'The call was held, and nobody answered in time.',
  approval_withdrawn: 'The call was held, and ended before anyone answered.',
};

const REASONS = new Map<string, string>(Object.entries({ ...SETUP.reasons, ...UNAPPROVED }));

export const DENIAL_REASONS = Object.keys(SETUP.reasons)
  .filter((reason) => reason !== 'permitted')
  .sort();

/** These end a task, whose decision was an allow. */
export const UNAPPROVED_REASONS = Object.keys(UNAPPROVED);

/** A decision's reason as a sentence. Any other code is spelt as words. */
export const reasonOf = (code: string): string => REASONS.get(code) ?? sentenceOf(code);
