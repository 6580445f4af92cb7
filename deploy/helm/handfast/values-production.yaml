# For a Postgres and a NATS that you run, and Secrets made from `handfast provision`.
secrets: { generate: false }
postgres: { bundled: false }
nats: { bundled: false }
defaults:
  autoscaling: { enabled: true }
  resources:
    requests: { cpu: 250m }
