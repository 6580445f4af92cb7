version: 1

agents:
  - name: billing
    owner: finance
    upstream: http://127.0.0.1:9000
  - name: forecasts
    owner: finance
    disclosure: private
    identities:
      - { issuer: cluster, subject: 'system:serviceaccount:finance:forecasts' }

agreements:
  - name: within-finance
    agents: { owner: finance }
    peers: { owner: finance }

  # The callee's team says who may call it.
  - name: support-asks-billing
    agents: { owner: finance, names: [billing] }
    peers: { owner: support, labels: { tier: front } }
    obligations:
      - type: rate_limit
        params: { max: 1000, window: hour, per: caller }
