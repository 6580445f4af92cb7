export type Protocol = 'http/protobuf' | 'http/json';

/** OpenTelemetry's SDK reads those that this library does not. */
interface TelemetrySettings extends NodeJS.ProcessEnv {
  /** The collector's HTTP address. */
  OTEL_EXPORTER_OTLP_ENDPOINT?: string;
  /** `http/protobuf` (the default) or `http/json`, but not gRPC. */
  OTEL_EXPORTER_OTLP_PROTOCOL?: string;
  /** Headers for the collector. */
  OTEL_EXPORTER_OTLP_HEADERS?: string;
  /** `otlp` or `none`. */
  OTEL_TRACES_EXPORTER?: string;
  /** `otlp`, `prometheus` or `none`. */
  OTEL_METRICS_EXPORTER?: string;
  /** Milliseconds between pushes, by default 60000. */
  OTEL_METRIC_EXPORT_INTERVAL?: string;
  /** By default `parentbased_always_on`. */
  OTEL_TRACES_SAMPLER?: string;
  /** That sampler's argument. */
  OTEL_TRACES_SAMPLER_ARG?: string;
  /** By default `handfast-SERVICE`, or `handfast` if a process runs several. */
  OTEL_SERVICE_NAME?: string;
  /** Further attributes of the process. */
  OTEL_RESOURCE_ATTRIBUTES?: string;
  /** `true` pushes nothing. */
  OTEL_SDK_DISABLED?: string;
}

const EXPORTERS = { TRACES: ['otlp', 'none'], METRICS: ['otlp', 'prometheus', 'none'] };

export interface Exports {
  /** The protocol in which each signal is to be pushed, if it is. */
  traces?: Protocol;
  metrics?: Protocol;
  /** The specification has a value that is not understood reported, and ignored. */
  warnings: string[];
}

/** Unlike the specification's default, nothing is sent until an endpoint or an exporter is named. */
export function exportsIn(environment: TelemetrySettings): Exports {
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
