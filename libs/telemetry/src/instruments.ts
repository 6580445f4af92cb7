// A label's values are fixed in the code, or name what an operator has added: callers add no series.
// Make an instrument when its service starts: one made while modules load would record nothing.
import {
  type Counter,
  type Histogram,
  type Meter,
  metrics,
  type ObservableCallback,
} from '@opentelemetry/api';

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120];

const meter = (): Meter => metrics.getMeter('handfast');

export function counter(name: string, description: string): Counter {
  return meter().createCounter(`handfast_${name}_total`, { description });
}

export function secondsHistogram(name: string, description: string): Histogram {
  return meter().createHistogram(`handfast_${name}_seconds`, {
    description,
    advice: { explicitBucketBoundaries: SECONDS },
  });
}

/** `read` runs when metrics are collected, so a gauge costs a call nothing. */
export function gauge(name: string, description: string, read: ObservableCallback): void {
  meter().createObservableGauge(`handfast_${name}`, { description }).addCallback(read);
}

/** Gives the function that counts a refusal at a limit, which it names by its setting. */
export function shedCounter(): (limit: string) => void {
  const shed = counter('shed_requests', 'Requests refused for overload, by limit.');
  return (limit) => shed.add(1, { limit });
}
