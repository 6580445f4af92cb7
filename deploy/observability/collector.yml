receivers:
  otlp:
    protocols:
      http: { endpoint: '0.0.0.0:4318' }

processors:
  batch: {}

exporters:
  otlphttp: { endpoint: 'http://jaeger:4318' }

# Prometheus scrapes the services itself, so only traces pass through here.
service:
  pipelines:
    traces: { receivers: [otlp], processors: [batch], exporters: [otlphttp] }
