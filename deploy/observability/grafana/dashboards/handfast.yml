apiVersion: 1
providers:
  - name: handfast
    options: { path: /etc/grafana/dashboards }
