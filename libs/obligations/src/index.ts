export { describeObligations } from './describe.ts';
export { type Duty, dutiesOf, type Duties, isConsent } from './duties.ts';
export { type Recipient, ReplyFilter } from './reply-filter.ts';
export { isWithin } from './time-window.ts';
