-- Arguments: a request, the first NUMBER, how many there are, and the first SERIAL. See wrk.py.
-- The stride is a prime, so every number comes once in a cycle, and far from the one before.
local STRIDE = 7919
local pieces, numbers, serials = {}, {}, {}
local first, count, serial, place = 0, 0, 0, 0

function init(arguments)
    first, count, serial = tonumber(arguments[2]), tonumber(arguments[3]), tonumber(arguments[4])
    for text, mark in arguments[1]:gmatch("([^#@]*)([#@]*)") do
        table.insert(pieces, text)
        if mark ~= "" then
            table.insert(pieces, mark)
            table.insert(mark:find("#") and numbers or serials, #pieces)
        end
    end
end

local function fill(places, value)
    for _, at in ipairs(places) do
        pieces[at] = string.format("%d", value)
    end
end

function request()
    place, serial = (place + STRIDE) % count, serial + 1
    fill(numbers, first + place)
    fill(serials, serial)
    return table.concat(pieces)
end
