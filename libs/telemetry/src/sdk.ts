import { hostname } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { metrics } from '@opentelemetry/api';
import { setGlobalErrorHandler } from '@opentelemetry/core';
import {
  defaultResource,
  detectResources,
  envDetector,
  type Resource,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import {
  MeterProvider,
  type MetricReader,
  PeriodicExportingMetricReader,
} from '@opentelemetry/sdk-metrics';
import { exportsIn, type Protocol } from './exports.ts';
import { scraped } from './scrape.ts';
import { traceWith } from './spans.ts';

export { exportsIn };
export { METRICS_CONTENT_TYPE, renderMetrics, shareMetricsWith } from './scrape.ts';

/** A collector that is away must not hold up a shutdown. */
const FLUSH_MS = 2_000;

/** Starts metrics, and whichever exporters the `OTEL_*` variables ask for. Only those are loaded. */
export async function startTelemetry(
  serviceName: string,
  onError: (error: unknown) => void,
): Promise<{ stop(): Promise<void> }> {
  const { traces: traceProtocol, metrics: metricProtocol } = exportsIn(process.env);
  setGlobalErrorHandler(onError);
  const instance = `${hostname()}-${process.pid}`;
  const resource = defaultResource()
    .merge(resourceFromAttributes({ 'service.name': serviceName, 'service.instance.id': instance }))
    .merge(detectResources({ detectors: [envDetector] }));

  const readers = metricProtocol ? [scraped, await pushingReader(metricProtocol)] : [scraped];
  const meters = new MeterProvider({ resource, readers });
  metrics.setGlobalMeterProvider(meters);
  const tracers = traceProtocol && (await startTracing(traceProtocol, resource));
  return {
    async stop() {
      const flushed = Promise.allSettled([meters.shutdown(), tracers?.shutdown()]);
      await Promise.race([flushed, delay(FLUSH_MS, undefined, { ref: false })]);
    },
  };
}

async function pushingReader(protocol: Protocol): Promise<MetricReader> {
  const { OTLPMetricExporter } = await (protocol === 'http/json'
    ? import('@opentelemetry/exporter-metrics-otlp-http')
    : import('@opentelemetry/exporter-metrics-otlp-proto'));
  const interval = Number(process.env['OTEL_METRIC_EXPORT_INTERVAL']);
  return new PeriodicExportingMetricReader({
    exporter: new OTLPMetricExporter(),
    ...(interval > 0 && { exportIntervalMillis: interval }),
  });
}

async function startTracing(
  protocol: Protocol,
  resource: Resource,
): Promise<{ shutdown(): Promise<void> }> {
  const { BasicTracerProvider, BatchSpanProcessor } = await import('@opentelemetry/sdk-trace-base');
  const { OTLPTraceExporter } = await (protocol === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'));
  const spanProcessors = [new BatchSpanProcessor(new OTLPTraceExporter())];
  const provider = new BasicTracerProvider({ resource, spanProcessors });
  traceWith(provider.getTracer('handfast'));
  return provider;
}
