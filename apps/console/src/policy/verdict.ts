import type { DraftEffect } from '@handfast/contracts';
import { fullTimeOf } from '../ui/time.tsx';
import { countOf, numberOf } from '../ui/words.ts';

interface Verdict {
  tone: 'good' | 'wait' | 'bad';
  title: string;
  sentences: string[];
}

export function archivedNoteOf({ archivedThrough: at }: { archivedThrough?: string }): string[] {
  return at ? [`Calls up to ${fullTimeOf(at)} have been archived, and are left out.`] : [];
}

/** Only a trial that could decide every call, and changed none, is good news. */
export function verdictOf(effect: Omit<DraftEffect, 'kind' | 'changes'>): Verdict {
  const { calls, more, unchanged, newlyDenied, newlyAllowed, failing, erased, undecidable } =
    effect;
  const changed = newlyDenied + newlyAllowed;
  const tried = changed + unchanged;
  const isWhole = tried === calls;
  const looked = isWhole
    ? `${more ? 'the latest ' : ''}${countOf(calls, 'call')}`
    : `the ${countOf(tried, 'call')} that could be tried`;
  const said: [count: number, sentence: string][] = [
    [changed, `${numberOf(newlyDenied)} would be denied, and ${numberOf(newlyAllowed)} allowed.`],
    [
      failing,
      `A rule cannot be evaluated on ${countOf(failing, 'call')}, and that alone denies a call.`,
    ],
    [
      undecidable,
      `${countOf(undecidable, 'call')} could not be tried: a counter that the rules test was not recorded, or the message was too large to keep.`,
    ],
    [erased, `${countOf(erased, 'call')} could not be tried: the inputs are erased.`],
  ];
  return {
    tone: failing > 0 ? 'bad' : changed === 0 && isWhole ? 'good' : 'wait',
    title:
      tried === 0
        ? 'Its effect is unknown'
        : `It would change ${changed > 0 ? numberOf(changed) : 'none'} of ${looked}`,
    sentences: [
      ...said.flatMap(([count, sentence]) => (count > 0 ? sentence : [])),
      ...archivedNoteOf(effect),
    ],
  };
}
