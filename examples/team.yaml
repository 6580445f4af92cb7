# Start an A2A agent on port 9000, such as the example, and then apply this file:
#
#   GATEWAY=http://127.0.0.1:8080 AGENT_DID=did:web:127.0.0.1%3A8080:id:billing \
#     node examples/a2a-agent.mjs
#   handfast apply -f examples/team.yaml
version: 1

agents:
  - name: billing
    owner: finance
    upstream: http://127.0.0.1:9000
  - name: support
  - name: shop

guardrails:
  - name: no-keys
    policyFile: policies/no-keys.cedar

grants:
  - agent: shop
    principal: did:web:acme.example
    actions: [purchase.submit]
    perTransaction: 500
    currency: EUR
    expires: 90d

connections:
  # Support may say anything to billing that does not mention a password.
  - agent: billing
    peer: support
    purpose: Questions about invoices
    scopes: [a2a.converse]
    policy: |
      forbid (principal, action, resource)
      when { context.call.text like "*password*" };
    obligations:
      - type: rate_limit
        params: { max: 100, window: hour }
    expires: 90d
    renew: auto
    overlap: 24h

  - agent: billing
    peer: shop
    purpose: Refunds
    policyFile: policies/refunds.cedar
