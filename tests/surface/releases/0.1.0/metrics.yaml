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
handfast_batch_queue:
  is: gauge
  labels: queue
handfast_background_lag_seconds:
  is: gauge
  labels: service activity
handfast_decisions_total:
  is: counter
  labels: decision reason
handfast_a2a_request_duration_seconds:
  is: histogram
  labels: method outcome
handfast_open_requests:
  is: gauge
  labels: ""
handfast_waiting_tasks:
  is: gauge
  labels: waits_for
