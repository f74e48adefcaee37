-- Arguments: a request in hex, the first NUMBER, their count, and the first SERIAL. See wrk.py.
-- The stride is a prime, so every number comes once in a cycle, and far from the one before.
local STRIDE = 7919
local pieces, numbers, serials, cycle = {}, {}, {}, {}
local first, count, serial, sent = 0, 0, 0, 0

local function fill(places, value)
    for _, at in ipairs(places) do
        pieces[at] = string.format("%d", value)
    end
end

local function build(index)
    fill(numbers, first + index * STRIDE % count)
    fill(serials, serial + index)
    return table.concat(pieces)
end

function init(arguments)
    first, count, serial = tonumber(arguments[2]), tonumber(arguments[3]), tonumber(arguments[4])
    local rest = arguments[1]:gsub("..", function(hex) return string.char(tonumber(hex, 16)) end)
    while true do
        local from, to = rest:find(string.rep("[#@]", 8) .. "[#@]%f[^#@]")
        table.insert(pieces, rest:sub(1, (from or 0) - 1))
        if not from then
            break
        end
        table.insert(pieces, rest:sub(from, to))
        table.insert(rest:sub(to, to) == "#" and numbers or serials, #pieces)
        rest = rest:sub(to + 1)
    end
    -- Building a read takes so long that wrk, and not the server, would set the rate.
    for index = 1, #serials == 0 and count or 0 do
        cycle[index] = build(index)
    end
end

function request()
    sent = sent + 1
    return cycle[sent % count + 1] or build(sent)
end
