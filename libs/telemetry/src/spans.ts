// A span's name and attributes hold nothing that a caller wrote, and no secret.
import { AsyncLocalStorage } from 'node:async_hooks';
import { HandfastError } from '@handfast/errors';
import {
  isSpanContextValid,
  ROOT_CONTEXT,
  type Span,
  type SpanContext,
  type SpanOptions,
  SpanStatusCode,
  trace,
  type Tracer,
} from '@opentelemetry/api';

/** W3C Trace Context §3.2. A later version may add fields. */
const TRACEPARENT = /^(?!ff)[0-9a-f]{2}-([0-9a-f]{32})-([0-9a-f]{16})-([0-9a-f]{2})(?:-|$)/;
/** §3.3.1.5 asks that at least 512 characters of a state be passed on. */
const PRINTABLE = /^[\t -~]{1,2048}$/;

/** Node tracks promises only from the first `run`, which never comes unless traces are exported. */
const current = new AsyncLocalStorage<Span | undefined>();
let tracer: Tracer | undefined;

export function traceWith(exporting: Tracer): void {
  tracer = exporting;
}

export const isTracing = (): boolean => tracer !== undefined;

export const currentSpan = (): Span | undefined => current.getStore();

function start(name: string, options: SpanOptions, parent?: SpanContext): Span | undefined {
  const context = parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
  return tracer?.startSpan(name, options, context);
}

/** A step of the current trace. Outside a trace there is none, so background work makes no spans. */
export function childSpan(name: string, options: SpanOptions = {}): Span | undefined {
  const parent = currentSpan();
  return parent && start(name, options, parent.spanContext());
}

function senderOf(traceparent: unknown): SpanContext | undefined {
  const [, traceId = '', spanId = '', flags = ''] =
    (typeof traceparent === 'string' && TRACEPARENT.exec(traceparent)) || [];
  const sender = { traceId, spanId, traceFlags: parseInt(flags, 16) & 1, isRemote: true };
  return isSpanContextValid(sender) ? sender : undefined;
}

/** Continues the sender's trace, or begins one if `traceparent` is missing or malformed. */
export function entrySpan(
  name: string,
  traceparent: unknown,
  options: SpanOptions,
): Span | undefined {
  return start(name, options, senderOf(traceparent));
}

/** The caller's trace headers that are sound. A state means nothing without its parent (§3.3). */
export function traceContextOf(headers: Record<string, unknown>): Record<string, string> {
  const { traceparent, tracestate } = headers;
  const isText = (value: unknown): value is string =>
    typeof value === 'string' && PRINTABLE.test(value);
  if (!isText(traceparent) || !senderOf(traceparent)) return {};
  return isText(tracestate) ? { traceparent, tracestate } : { traceparent };
}

export function traceparentOf(span: Span): string {
  const { traceId, spanId, traceFlags } = span.spanContext();
  return `00-${traceId}-${spanId}-0${traceFlags & 1}`;
}

/** Runs `work`, and all that follows from it, under `span`, or in no trace if there is none. */
export function within<Result>(span: Span | undefined, work: () => Result): Result {
  return tracer ? current.run(span, work) : work();
}

/** Keeps an error's code and not its text, which may quote content. */
export function markFailed(span: Span, error: unknown): void {
  span.setAttribute('error.type', error instanceof HandfastError ? error.code : 'internal');
  span.setStatus({ code: SpanStatusCode.ERROR });
}

/** Ends `span` when `work` settles. Without a span this is just `work()`. */
export function spanning<Result>(
  span: Span | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  if (!span) return work();
  return within(span, async () => {
    try {
      return await work();
    } catch (error) {
      markFailed(span, error);
      throw error;
    } finally {
      span.end();
    }
  });
}
