handfast_shed_requests_total:
  is: counter
  labels: limit
handfast_background_failures_total:
  is: counter
  labels: service activity
handfast_service_up:
  is: gauge
  labels: service
handfast_memory_bytes:
  is: gauge
  labels: ""
handfast_bus_requests:
  is: gauge
  labels: service
handfast_background_lag_seconds:
  is: gauge
  labels: service activity
handfast_vault_away:
  is: gauge
  labels: ""
handfast_waiting_tasks:
  is: gauge
  labels: waits_for
handfast_halted:
  is: gauge
  labels: service
handfast_owner_decisions_total:
  is: counter
  labels: owner decision
handfast_caller_decisions_total:
  is: counter
  labels: caller decision
handfast_batch_queue:
  is: gauge
  labels: queue
handfast_decisions_total:
  is: counter
  labels: decision reason
handfast_channels_failing:
  is: gauge
  labels: ""
handfast_observed_agents:
  is: gauge
  labels: ""
handfast_a2a_request_duration_seconds:
  is: histogram
  labels: method outcome
handfast_open_requests:
  is: gauge
  labels: ""
