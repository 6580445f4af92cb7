import { specify, TIME } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { recognitionDecider } from './recognitions.controller.ts';

const given = specify(recognitionDecider);
const domain = 'partner.example';
const change = (status: any, until: string | null = null) => ({
  domain,
  state: { record_id: 'r', status, effective_until: until },
});

it('recognises a domain once', () => {
  const recognition = change('active').state;
  const known = given()
    .when(change('active'))
    .gives({ type: 'RecognitionChanged', data: { domain, recognition } });
  expect(known.state).toEqual({ domain, state: recognition, time: TIME });
  known.when(change('active')).givesNothing();
});

it.each([change('withdrawn'), change('active', TIME)])('records a change to $state', (next) => {
  given(change('active'))
    .when(next)
    .gives({ data: { recognition: next.state } });
});

it('withdraws a domain that was never added', () => {
  given().when(change('withdrawn')).gives('RecognitionChanged');
});
