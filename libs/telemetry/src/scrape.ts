import { once } from 'node:events';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { PrometheusExporter, PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import type { MetricData, ResourceMetrics } from '@opentelemetry/sdk-metrics';

export const METRICS_CONTENT_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

/** A gauge that needs the database is left out of a scrape while the database is slow. */
const COLLECT_MS = 2_000;

export const scraped = new PrometheusExporter({ preventServerStart: true });

let sibling: MessagePort | undefined;

async function collect(): Promise<ResourceMetrics> {
  return (await scraped.collect({ timeoutMillis: COLLECT_MS })).resourceMetrics;
}

const metricsIn = ({ scopeMetrics }: ResourceMetrics): MetricData[] =>
  scopeMetrics.flatMap(({ metrics }) => metrics);

/** Each thread has meters of its own. Joined by a port, either renders those of both. */
export function shareMetricsWith(port: MessagePort): void {
  sibling = port.on('message', (reply: MessagePort) => {
    void collect()
      .then(metricsIn, () => [])
      .then((metrics) => reply.postMessage(metrics));
  });
}

async function askSibling(): Promise<MetricData[]> {
  if (!sibling) return [];
  const { port1, port2 } = new MessageChannel();
  sibling.postMessage(port2, [port2]);
  const signal = AbortSignal.timeout(COLLECT_MS * 2);
  const [metrics] = await once(port1, 'message', { signal }).finally(() => port1.close());
  return metrics as MetricData[];
}

/** This process's metrics, in Prometheus's text format. */
export async function renderMetrics(): Promise<string> {
  const [own, others] = await Promise.all([collect(), askSibling()]);
  // The format wants all the series of one name together.
  const byName = new Map<string, MetricData>();
  for (const metric of [...metricsIn(own), ...others]) {
    const { name } = metric.descriptor;
    const dataPoints = [...(byName.get(name)?.dataPoints ?? []), ...metric.dataPoints];
    byName.set(name, { ...metric, dataPoints } as MetricData);
  }
  const scopeMetrics = [{ scope: { name: 'handfast' }, metrics: [...byName.values()] }];
  const serializer = new PrometheusSerializer('', false, undefined, true, true);
  return serializer.serialize({ ...own, scopeMetrics });
}
