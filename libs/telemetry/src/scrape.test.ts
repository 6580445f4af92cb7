import { MessageChannel } from 'node:worker_threads';
import { MeterProvider } from '@opentelemetry/sdk-metrics';
import { expect, it, onTestFinished, vi } from 'vitest';

/** A copy of the module with meters of its own, as each thread has. */
async function threadOf(service, port) {
  vi.resetModules();
  const { renderMetrics, scraped, shareMetricsWith } = await import('./scrape.ts');
  const meter = new MeterProvider({ readers: [scraped] }).getMeter('handfast');
  for (const name of ['both', service]) meter.createCounter(name).add(1, { service });
  shareMetricsWith(port);
  return renderMetrics;
}

it('gives the series of a name that both threads report under one heading', async () => {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  const render = await threadOf('tasks', port1);
  await threadOf('policy', port2);
  const lines = (await render()).split('\n').filter((line) => /^(# TYPE|\w)/.test(line));
  expect(lines).toEqual([
    '# TYPE both_total counter',
    'both_total{service="tasks"} 1',
    'both_total{service="policy"} 1',
    '# TYPE tasks_total counter',
    'tasks_total{service="tasks"} 1',
    '# TYPE policy_total counter',
    'policy_total{service="policy"} 1',
  ]);
});
