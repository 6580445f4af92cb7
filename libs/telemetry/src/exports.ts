export type Protocol = 'http/protobuf' | 'http/json';
type Environment = Readonly<Record<string, string | undefined>>;

const EXPORTERS = { TRACES: ['otlp', 'none'], METRICS: ['otlp', 'prometheus', 'none'] };

export interface Exports {
  /** The protocol in which each signal is to be pushed, if it is. */
  traces?: Protocol;
  metrics?: Protocol;
  /** The specification has a value that is not understood reported, and ignored. */
  warnings: string[];
}

/** Unlike the specification's default, nothing is sent until an endpoint or an exporter is named. */
export function exportsIn(environment: Environment): Exports {
  const warnings = new Set<string>();
  const read = (name: string): string | undefined =>
    environment[name]?.trim().toLowerCase() || undefined;

  function protocolFor(signal: 'TRACES' | 'METRICS'): Protocol | undefined {
    const mostSpecific = (suffix: string): string | undefined =>
      [`OTEL_EXPORTER_OTLP_${signal}_${suffix}`, `OTEL_EXPORTER_OTLP_${suffix}`].find(read);

    const choice = `OTEL_${signal}_EXPORTER`;
    const named = read(choice)?.split(/\s*,\s*/) ?? [];
    const exporters = named.filter((name) => EXPORTERS[signal].includes(name));
    if (exporters.length < named.length)
      warnings.add(`${choice} may name ${EXPORTERS[signal].join(', ')}. The rest is ignored.`);
    const endpoint = mostSpecific('ENDPOINT');
    if (exporters.length > 0 ? !exporters.includes('otlp') : !endpoint) return undefined;
    // The exporters would fall back to localhost.
    if (endpoint && !/^https?:$/.test(URL.parse(read(endpoint) ?? '')?.protocol ?? '')) {
      warnings.add(`${endpoint} is not an http or https URL, so nothing is pushed to it.`);
      return undefined;
    }

    const setting = mostSpecific('PROTOCOL');
    const protocol = setting ? read(setting) : 'http/protobuf';
    if (protocol === 'http/protobuf' || protocol === 'http/json') return protocol;
    warnings.add(
      `${setting} may be http/protobuf or http/json. The first is used, which a collector takes on port 4318.`,
    );
    return 'http/protobuf';
  }

  if (read('OTEL_SDK_DISABLED') === 'true') return { warnings: [] };
  const [traces, metrics] = [protocolFor('TRACES'), protocolFor('METRICS')];
  return { traces, metrics, warnings: [...warnings] };
}
