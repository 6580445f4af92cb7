import { expect, it } from 'vitest';
import { RequestError } from './http.ts';
import { reasonOf } from './refusal.ts';

const fields = [
  { name: 'actions', dataset: { member: 'action_classes' }, labels: [{ textContent: 'Actions' }] },
  { name: 'credential', dataset: {}, labels: [{ textContent: 'Credential (optional)' }] },
];
const form = { querySelectorAll: () => fields } as unknown as HTMLFormElement;

it.each([
  ['action_classes[2]', 'Actions: give a value.'],
  ['runtime.credential', 'Credential: give a value.'],
  ['expiresAt', 'Expires at: give a value.'],
])('names the member %s as the form does', (member, reason) => {
  const error = new RequestError(400, 'Not valid.', { member, problem: 'give a value' });
  expect(reasonOf(error, form)).toBe(reason);
});
