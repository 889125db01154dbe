-- Replaces what would differ between two runs: the order of keys, sorting, addresses and seeds.

---@diagnostic disable: duplicate-set-field
local host = ...
local raw_next, raw_pairs, raw_tostring, raw_sort = next, pairs, tostring, table.sort
local format, randomseed, concat, pack, unpack = string.format, math.randomseed, table.concat, table.pack, table.unpack

local TYPE_ORDER = { number = 1, string = 2, boolean = 3, userdata = 4 }

--- The order of keys: numbers, strings, booleans, then the engine's objects as they were made.
---@return boolean
local function before(a, b)
  local type_a, type_b = type(a), type(b)
  if type_a ~= type_b and (TYPE_ORDER[type_a] or TYPE_ORDER[type_b]) then
    return (TYPE_ORDER[type_a] or 5) < (TYPE_ORDER[type_b] or 5)
  elseif type_a == "number" or type_a == "string" then
    return a < b
  elseif rawequal(a, b) or type_a == "boolean" then
    return b == true and a == false
  end
  local rank_a, rank_b = type_a == "userdata" and host.rank(a), type_b == "userdata" and host.rank(b)
  assert(rank_a and rank_b, "keys that are tables or functions have no repeatable order; keep them in a list")
  return rank_a < rank_b
end

---@param object table
---@return any[]
local function sorted_keys(object)
  assert(type(object) == "table", "expected a table to loop over, but found " .. type(object))
  local keys = {}
  for key in raw_next, object do
    keys[#keys + 1] = key
  end
  raw_sort(keys, before)
  return keys
end

--- The first key from `index` on that has not been cleared since, its value, and its index.
---@param object table
---@param keys any[]
---@param index integer
local function live(object, keys, index)
  while keys[index] ~= nil and rawget(object, keys[index]) == nil do
    index = index + 1
  end
  return keys[index], rawget(object, keys[index]), index
end

function pairs(object)
  if type(object) == "table" or type(object) == "userdata" then
    local step, state, first = raw_pairs(object)
    if step ~= raw_next or type(object) == "userdata" then
      return step, state, first
    end
  end
  local keys, index = sorted_keys(object), 0
  return function()
    local key, value
    key, value, index = live(object, keys, index + 1)
    return key, value
  end,
    object
end

-- The keys of each table that `next` is going through.
local traversals = setmetatable({}, { __mode = "k" })

function next(object, previous)
  local keys = previous ~= nil and traversals[object] or sorted_keys(object)
  local low, high = 1, previous == nil and 1 or #keys + 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if before(previous, keys[middle]) then
      high = middle
    else
      low = middle + 1
    end
  end
  local key, value = live(object, keys, low)
  if key == nil then
    traversals[object] = nil
    return nil
  end
  traversals[object] = keys
  return key, value
end

local function ascending(a, b)
  return a < b
end

-- A stable merge sort. Lua's own takes its pivots from the clock, which reorders equal items.
function table.sort(list, less)
  less = less or ascending
  local count, width = #list, 1
  while width < count do
    for first = 1, count - width, 2 * width do
      local left = {}
      for index = 1, width do
        left[index] = list[first + index - 1]
      end
      local taken, right, last = 0, first + width, math.min(first + 2 * width - 1, count)
      while taken < width do
        local place = right - width + taken
        if right <= last and less(list[right], left[taken + 1]) then
          list[place], right = list[right], right + 1
        else
          list[place], taken = left[taken + 1], taken + 1
        end
      end
    end
    width = width * 2
  end
end

local numbers, numbered = setmetatable({}, { __mode = "k" }), 0

-- Objects are numbered as they are first shown, in place of their addresses.
function tostring(value)
  local text = raw_tostring(value)
  local address = type(value) ~= "string" and format(": %p", value)
  if not address or text:sub(-#address) ~= address then
    return text
  end
  if not numbers[value] then
    numbered = numbered + 1
    numbers[value] = numbered
  end
  return text:sub(1, -#address - 1) .. " #" .. numbers[value]
end

function string.format(template, ...)
  for conversion in string.gmatch(template, "%%[-%d.]*(.)") do
    assert(conversion ~= "p", "`%p` is not available in the sandbox")
  end
  local values = pack(...)
  for index = 1, values.n do
    local value = values[index]
    if value and type(value) ~= "number" and value ~= true then
      values[index] = tostring(value)
    end
  end
  return format(template, unpack(values, 1, values.n))
end

function print(...)
  local values = pack(...)
  for index = 1, values.n do
    values[index] = tostring(values[index])
  end
  host.print(concat(values, "\t", 1, values.n))
end

function math.randomseed(seed, ...)
  return randomseed(seed or host.seed, ...)
end

randomseed(host.seed)
