import { PrometheusExporter, PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import { MeterProvider } from '@opentelemetry/sdk-metrics';

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120];

/** Labels come from fixed lists, so callers cannot add series. */
export class Metrics {
  private readonly reader = new PrometheusExporter({ preventServerStart: true });
  private readonly requests = new MeterProvider({ readers: [this.reader] })
    .getMeter('handfast')
    .createHistogram('handfast_a2a_request_duration_seconds', {
      description: 'A2A requests, by method and by task state or error reason.',
      advice: { explicitBucketBoundaries: SECONDS },
    });

  observeCall(method: string, outcome: string, startedAt: number): void {
    this.requests.record((performance.now() - startedAt) / 1000, { method, outcome });
  }

  /** In Prometheus's text format. */
  async render(): Promise<string> {
    return new PrometheusSerializer().serialize((await this.reader.collect()).resourceMetrics);
  }
}
