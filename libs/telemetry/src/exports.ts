import { HandfastError } from '@handfast/errors';

export type Protocol = 'http/protobuf' | 'http/json';
type Environment = Readonly<Record<string, string | undefined>>;

const EXPORTERS = { TRACES: ['otlp', 'none'], METRICS: ['otlp', 'prometheus', 'none'] };

/**
 * The protocol in which a signal is to be pushed, if it is. Unlike the specification's default,
 * nothing is sent until an endpoint or an exporter is named.
 */
export function protocolFor(
  signal: 'TRACES' | 'METRICS',
  environment: Environment,
): Protocol | undefined {
  const read = (name: string): string | undefined =>
    environment[name]?.trim().toLowerCase() || undefined;
  const mostSpecific = (suffix: string): string | undefined =>
    [`OTEL_EXPORTER_OTLP_${signal}_${suffix}`, `OTEL_EXPORTER_OTLP_${suffix}`].find(read);
  const refuse = (name: string | undefined, expected: string): never => {
    throw new HandfastError('invalid_setting', `${name} must be ${expected}.`);
  };
  if (read('OTEL_SDK_DISABLED') === 'true') return undefined;

  const choice = `OTEL_${signal}_EXPORTER`;
  const exporters = read(choice)?.split(/\s*,\s*/);
  if (exporters?.some((name) => !EXPORTERS[signal].includes(name))) {
    refuse(choice, `one of ${EXPORTERS[signal].join(', ')}`);
  }
  const endpoint = mostSpecific('ENDPOINT');
  if (exporters ? !exporters.includes('otlp') : !endpoint) return undefined;
  // The exporters would fall back to localhost in silence.
  if (endpoint && !/^https?:$/.test(URL.parse(read(endpoint) ?? '')?.protocol ?? '')) {
    refuse(endpoint, 'an http or https URL');
  }

  const named = mostSpecific('PROTOCOL');
  const protocol = named ? read(named) : 'http/protobuf';
  if (protocol === 'http/protobuf' || protocol === 'http/json') return protocol;
  return refuse(named, "http/protobuf or http/json (a collector's port 4318)");
}
