version: 1

agents:
  - name: helpdesk
    owner: support
    labels: { tier: front }
    identities:
      - { issuer: cluster, subject: 'system:serviceaccount:support:helpdesk' }
  - name: triage
    owner: support
    identities:
      - { issuer: cluster, subject: 'system:serviceaccount:support:triage' }
