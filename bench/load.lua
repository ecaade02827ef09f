-- For wrk: repeats one POST, and counts replies of another status or length than the checked one.
-- A tool error has status 200, so only its length gives it away.
local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  wrk.method, wrk.body = "POST", args[1]
  right_status, right_length = tonumber(args[2]), tonumber(args[3])
  wrong, example = 0, ""
  print("started")
  io.flush()
end

function response(status, _, body)
  if status ~= right_status or #body ~= right_length then
    wrong, example = wrong + 1, status .. " " .. body:sub(1, 300):gsub("%c", " ")
  end
end

function done(summary, latency)
  local errors = summary.errors
  print("figures", summary.requests, summary.duration, latency:percentile(50), latency:percentile(99),
    errors.connect + errors.read + errors.write + errors.timeout, threads[1]:get("wrong"), threads[1]:get("example"))
end
