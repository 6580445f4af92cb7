global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: handfast
    # Compose's DNS gives an address for each replica.
    dns_sd_configs:
      - names: [ingress, identity, registry, policy, tasks, ledger]
        type: A
        port: 9464
