// What stands in for a model. Its answer depends on the earlier turns, so a lost context shows.

export const BOOKING = 'Book a table.';
export const QUESTION = 'For how many?';

/** The reply to the last of the things that the user has said, as the words that a model streams. */
export function replyTo(said) {
  if (said.at(-1) === 'Fail.') throw new Error('The model is down.');
  const name = said.map((text) => /^I am (.+)\.$/.exec(text)?.[1]).findLast(Boolean);
  if (said.at(-1) !== 'Who am I?') return wordsOf(`Good to meet you, ${name}.`);
  return wordsOf(name ? `You are ${name}.` : 'You have not told me.');
}

export const confirm = (guests) => wordsOf(`Booked a table for ${guests}.`);

const wordsOf = (text) => text.split(/(?<= )/);
