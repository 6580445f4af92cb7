// A connection's policy: refunds of up to 100, sent as data, on weekdays, 20 a day.
permit (principal, action, resource)
when {
  context.call.structured &&
  context.call.data.refund <= 100 &&
  context.requests_last_day < 20
}
unless { ["Sat", "Sun"].contains(context.time.weekday) };
