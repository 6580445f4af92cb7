import { RequestError } from './http.ts';
import { sentenceOf } from './words.ts';

/** A field stands for the member of its `name` or, if that is another, those in its `data-member`. */
function labelIn(form: HTMLFormElement | null, member: string): string | undefined {
  const fields = [...(form?.querySelectorAll<HTMLInputElement>('[name], [data-member]') ?? [])];
  const field = fields.find(
    ({ name, dataset }) => name === member || dataset['member']?.split(' ').includes(member),
  );
  const label = field?.labels?.[0]?.textContent ?? field?.ariaLabel;
  return label?.replace(/\(optional\)/, '').trim();
}

/** What the server said, with a member of the request named as the form labels it. */
export function reasonOf(error: Error, form: HTMLFormElement | null = null): string {
  const { member, problem } = error instanceof RequestError ? error.fields : {};
  if (!member || !problem) return error.message;
  const steps = String(member)
    .replace(/\[\d+\]/g, '')
    .split('.');
  const label = [steps.join('.'), ...steps.toReversed()]
    .map((step) => labelIn(form, step))
    .find(Boolean);
  return `${label ?? sentenceOf(steps.join(' '))}: ${problem}.`;
}
