-- For wrk: repeats one POST. It has no `response` hook, with which wrk would be the slowest part.
function init(args)
  wrk.method, wrk.body = "POST", args[1]
  print("started")
  io.flush()
end

function done(summary, latency)
  local errors = summary.errors
  print("figures", summary.requests, summary.duration, latency:percentile(50), latency:percentile(99),
    errors.connect + errors.read + errors.write + errors.timeout, errors.status, summary.bytes)
end
