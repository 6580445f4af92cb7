export { describeObligations, type RecordedMessages } from './describe.ts';
export { type Duty, dutiesOf, isConsent, lifetimeUnder } from './duties.ts';
export { WINDOW_SECONDS } from './params.ts';
export { ReplyFilter } from './reply-filter.ts';
export { isWithin } from './time-window.ts';
