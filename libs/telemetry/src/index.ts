export { type Span, SpanKind } from '@opentelemetry/api';
export { counter, gauge, secondsHistogram, shedCounter } from './instruments.ts';
export * from './spans.ts';
