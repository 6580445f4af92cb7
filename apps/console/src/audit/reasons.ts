import { SETUP } from '../api/setup.ts';
import { sentenceOf } from '../ui/words.ts';

const REASONS = new Map<string, string>(Object.entries(SETUP.reasons));

export const DENIAL_REASONS = [...REASONS.keys()].filter((reason) => reason !== 'permitted').sort();

/** A decision's reason as a sentence. Any other code is spelt as words. */
export const reasonOf = (code: string): string => REASONS.get(code) ?? sentenceOf(code);
