# The platform team's file. It takes an admin's key.
version: 1

issuers:
  - name: cluster
    issuer: https://kubernetes.default.svc
    audience: handfast
    jwksFile: cluster.jwks
    # The subjects that each team may give its agents.
    owners:
      finance: ['system:serviceaccount:finance:*']
      support: ['system:serviceaccount:support:*']
