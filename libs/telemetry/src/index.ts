export { type Span, SpanKind } from '@opentelemetry/api';
export { counter, gauge, secondsHistogram } from './instruments.ts';
export * from './spans.ts';
