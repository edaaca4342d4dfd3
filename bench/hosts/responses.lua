-- Has wrk compare every response with the body that is its argument, and print three numbers: the
-- requests, the microseconds that they took, and the wrong answers and errors among them.

local threads = {}

function setup(thread)
    table.insert(threads, thread)
end

function init(arguments)
    expected = arguments[1] .. "\n"
    wrong = 0
end

function response(status, _, body)
    if status ~= 200 or body ~= expected then
        wrong = wrong + 1
    end
end

function done(summary)
    local errors = summary.errors
    local failures = errors.connect + errors.read + errors.write + errors.timeout
    for _, thread in ipairs(threads) do
        failures = failures + thread:get("wrong")
    end
    print(string.format("%d %d %d", summary.requests, summary.duration, failures))
end
