import { expect, it } from 'vitest';
import { exportsIn } from './exports.ts';

const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318' };

it.each([
  [{}, undefined],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: ' ' }, undefined],
  [endpoint, 'http/protobuf'],
  [{ OTEL_TRACES_EXPORTER: ' OTLP ' }, 'http/protobuf'],
  [{ ...endpoint, OTEL_TRACES_EXPORTER: 'none' }, undefined],
  [{ ...endpoint, OTEL_SDK_DISABLED: 'TRUE' }, undefined],
  [{ OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: 'http://collector:4318/v1/metrics' }, undefined],
  [
    {
      ...endpoint,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc',
      OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/json',
    },
    'http/json',
  ],
])('with %o, traces are pushed in %s', (environment, protocol) => {
  expect(exportsIn(environment).traces).toBe(protocol);
});

it.each([
  ['OTEL_EXPORTER_OTLP_PROTOCOL', 'grpc', 'http/protobuf'],
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'collector:4318', undefined],
  ['OTEL_TRACES_EXPORTER', 'zipkin', 'http/protobuf'],
  ['OTEL_TRACES_EXPORTER', 'console,none', undefined],
])('warns once of %s=%s, and goes on', (name, value, traces) => {
  expect(exportsIn({ ...endpoint, [name]: value })).toMatchObject({
    traces,
    warnings: [expect.stringContaining(name)],
  });
});
