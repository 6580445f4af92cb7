import { childSpan, markFailed, SpanKind, traceparentOf } from '@handfast/telemetry';
import type { Dispatcher } from 'undici';

/** Makes a request a step of the current trace. Its path is left out, since it may hold a secret. */
export const traced: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (request, handler) => {
  const span = childSpan(request.method, { kind: SpanKind.CLIENT });
  if (!span) return dispatch(request, handler);
  span.setAttributes({
    'http.request.method': request.method,
    'server.address': new URL(request.origin ?? '').hostname,
  });
  const headers = {
    ...(request.headers as Record<string, string> | undefined),
    traceparent: traceparentOf(span),
  };
  return dispatch(
    { ...request, headers },
    {
      onRequestStart: (...given) => handler.onRequestStart?.(...given),
      onResponseStart(controller, status, ...rest) {
        span.setAttribute('http.response.status_code', status);
        handler.onResponseStart?.(controller, status, ...rest);
      },
      onResponseData: (...given) => handler.onResponseData?.(...given),
      onResponseEnd(...given) {
        span.end();
        handler.onResponseEnd?.(...given);
      },
      onResponseError(controller, error) {
        markFailed(span, error);
        span.end();
        handler.onResponseError?.(controller, error);
      },
    },
  );
};
