apiVersion: v2
name: handfast
description: A gateway and registry for A2A agents, with signed terms and a record of every call.
type: application
version: 0.2.0
appVersion: 0.2.0
# For the preStop sleep.
kubeVersion: '>=1.30.0-0'
