# Needs ./secrets from `handfast provision`, and ./settings.env. See docs/guides/deploy.md.
name: handfast

x-environment: &environment
  HANDFAST_MONITOR_PORT: '9464'
  HANDFAST_DRAIN_TIMEOUT: 45s

x-hardened: &hardened
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-service: &service
  <<: *hardened
  image: handfast:local
  pull_policy: never
  environment: *environment
  networks: [inside]
  restart: unless-stopped
  stop_grace_period: 60s
  # For the default limits. See docs/guides/operations.md#memory.
  mem_limit: 1536m
  depends_on:
    migrate: { condition: service_completed_successfully }
    nats: { condition: service_healthy }
  healthcheck:
    test:
      - CMD
      - node
      - --eval
      # With no spaces, at which Podman would split it.
      - "fetch('http://127.0.0.1:9464/readyz').then(({ok})=>process.exit(ok?0:1))"
    interval: 10s
    start_period: 30s

# Every service but ingress reaches other hosts, which may be the one that runs Compose.
x-reaching-service: &reaching-service
  <<: *service
  networks: [inside, outside]
  extra_hosts: ['host.docker.internal:host-gateway']

services:
  ingress:
    <<: *service
    command: [serve, ingress]
    env_file: [settings.env, secrets/ingress.env]
    environment:
      <<: *environment
      HANDFAST_ADMIN_HOST: '::'
    networks: [inside, outside]
    # Put a proxy that ends TLS in front of the first. Keep the second on loopback.
    ports: ['127.0.0.1:8080:8080', '127.0.0.1:8081:8081']

  identity:
    <<: *reaching-service
    command: [serve, identity]
    env_file: [settings.env, secrets/identity.env]

  registry:
    <<: *reaching-service
    command: [serve, registry]
    env_file: [settings.env, secrets/registry.env]

  policy:
    <<: *reaching-service
    command: [serve, policy]
    env_file: [settings.env, secrets/policy.env]

  tasks:
    <<: *reaching-service
    command: [serve, tasks]
    env_file: [settings.env, secrets/tasks.env]
    mem_limit: 3g

  ledger:
    <<: *reaching-service
    command: [serve, ledger]
    env_file: [settings.env, secrets/ledger.env]

  migrate:
    <<: *hardened
    build: .
    image: handfast:local
    command: [migrate]
    env_file: [secrets/migrate.env]
    networks: [inside]
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    # An error's detail can quote a row, and the log is out of erasure's reach.
    command: [-c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    env_file: [secrets/postgres.env]
    environment: { POSTGRES_DB: handfast }
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./secrets/postgres-roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
    networks: [inside]
    restart: unless-stopped
    healthcheck:
      # Over TCP, which is closed until the roles have been made.
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 2s
      retries: 30

  nats:
    <<: *hardened
    image: nats:2.10-alpine
    command: [--config, /etc/nats/nats.conf, --store_dir, /data, --http_port, '8222']
    volumes:
      - nats:/data
      - ./deploy/compose/nats.conf:/etc/nats/nats.conf:ro
      - ./secrets/nats-users.conf:/etc/nats/nats-users.conf:ro
    networks: [inside]
    restart: unless-stopped
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8222/healthz']
      interval: 2s
      retries: 30

  collector:
    profiles: [observability]
    image: otel/opentelemetry-collector:0.111.0
    volumes: ['./deploy/observability/collector.yml:/etc/otelcol/config.yaml:ro']
    networks: [inside]

  jaeger:
    profiles: [observability]
    image: jaegertracing/all-in-one:1.62.0
    environment: { MEMORY_MAX_TRACES: '50000' }
    networks: [inside, outside]
    ports: ['127.0.0.1:16686:16686']

  prometheus:
    profiles: [observability]
    image: prom/prometheus:v2.55.1
    volumes:
      - prometheus:/prometheus
      - ./deploy/observability/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/observability/alerts.yml:/etc/prometheus/alerts.yml:ro
    networks: [inside]

  grafana:
    profiles: [observability]
    image: grafana/grafana:11.3.0
    env_file: [secrets/grafana.env]
    volumes:
      - ./deploy/observability/grafana:/etc/grafana/provisioning:ro
      - ./deploy/observability/dashboard.json:/etc/grafana/dashboards/handfast.json:ro
    networks: [inside, outside]
    ports: ['127.0.0.1:3000:3000']

networks:
  inside: { internal: true }
  outside: {}

volumes:
  postgres: {}
  nats: {}
  prometheus: {}
