groups:
  - name: handfast
    rules:
      - alert: HandfastServiceMissing
        expr: (count(count by (service) (handfast_service_up)) or vector(0)) < 6
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Only {{ $value }} of the six services have a replica. Run `handfast doctor`.

      - alert: HandfastHalted
        expr: max(handfast_halted) > 0
        labels: { severity: critical }
        annotations:
          summary: Signed audit records are lost, so no call is served. Run `handfast doctor`.

      - alert: HandfastVaultAway
        expr: max(handfast_vault_away) > 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: Vault cannot be used, so identity cannot restart, or sign with keys that are there.

      - alert: HandfastCallsFailing
        expr: |
          sum(rate(handfast_a2a_request_duration_seconds_count{outcome=~"UNAVAILABLE|INTERNAL_ERROR"}[5m]))
            / sum(rate(handfast_a2a_request_duration_seconds_count[5m])) > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value | humanizePercentage }} of calls fail inside the gateway.'

      - alert: HandfastSealingBehind
        expr: max(min by (activity) (handfast_background_lag_seconds{service="ledger"})) > 20
        for: 15s
        labels: { severity: critical }
        annotations:
          summary: Sealing is {{ $value | humanizeDuration }} behind. Calls will soon be refused.

      - alert: HandfastWorkBehind
        expr: min by (service, activity) (handfast_background_lag_seconds) > 120
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.service }} is behind with "{{ $labels.activity }}". Its log says why.'

      - alert: HandfastOverloaded
        expr: sum by (limit) (rate(handfast_shed_requests_total[5m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Requests are being refused at {{ $labels.limit }}. Add replicas.

      - alert: HandfastChannelFailing
        expr: max(handfast_channels_failing) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Notifications are not being delivered. See `handfast channel list`.

      - alert: HandfastDenialsHigh
        expr: |
          sum(rate(handfast_decisions_total{decision="deny"}[15m]))
            / sum(rate(handfast_decisions_total[15m])) > 0.25
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of calls are denied. See `handfast audit list`.'
