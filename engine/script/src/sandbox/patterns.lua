-- The four pattern functions, on a matcher that obeys the time limit.

---@diagnostic disable: duplicate-set-field
local host = ...
local scan, sub, concat, pack = host.scan, string.sub, table.concat, table.pack

--- The offset, counted from 0, that an `init` argument stands for.
---@param text string
---@param init? integer
---@return integer
local function offset(text, init)
  init = assert(math.tointeger(init or 1), "a position must be a whole number")
  return math.max(init < 0 and #text + init or init - 1, 0)
end

--- A pattern without its `^`, and whether it had one.
---@param pattern string
---@return string, boolean
local function unanchored(pattern)
  local anchored = sub(pattern, 1, 1) == "^"
  return anchored and sub(pattern, 2) or pattern, anchored
end

--- The captures of a match, or the whole of it if there are none.
---@param text string
local function captures(text, first, last, ...)
  if first and select("#", ...) == 0 then
    return sub(text, first, last)
  elseif first then
    return ...
  end
  return nil
end

local function or_nil(first, ...)
  return first, ...
end

--- Gives each match in turn, packed. An empty match cannot follow straight on from another.
---@param text string
---@param pattern string
---@param from integer
---@param anchored boolean
---@return fun(): table?
local function matches(text, pattern, from, anchored)
  local ended
  return function()
    local found = pack(scan(text, pattern, from, anchored))
    if ended and found[2] == ended then
      found = pack(scan(text, pattern, from + 1, anchored))
    end
    if found[1] then
      from, ended = found[2], found[2]
      return found
    end
  end
end

local raw_gsub = string.gsub

function string.find(text, pattern, init, plain)
  text, pattern = sub(text, 1), sub(pattern, 1)
  if plain then
    pattern = raw_gsub(pattern, "%p", "%%%0")
  end
  local rest, anchored = unanchored(pattern)
  return or_nil(scan(text, rest, offset(text, init), anchored))
end

function string.match(text, pattern, init)
  text = sub(text, 1)
  return captures(text, string.find(text, pattern, init))
end

function string.gmatch(text, pattern, init)
  text = sub(text, 1)
  local next_match = matches(text, sub(pattern, 1), offset(text, init), false)
  return function()
    return captures(text, table.unpack(next_match() or {}))
  end
end

--- What `gsub` puts in place of one match.
---@param replacement string|number|table|function
---@param whole string
---@return string|number
local function replace(replacement, whole, ...)
  local value
  if type(replacement) == "function" then
    value = replacement(...)
  elseif type(replacement) == "table" then
    value = replacement[(...)]
  else
    local found = { ["%"] = "%", ["0"] = whole }
    for index, capture in ipairs { ... } do
      found[tostring(index)] = capture
    end
    value = raw_gsub(replacement, "%%(.?)", function(key)
      return (assert(found[key], "invalid use of '%' in replacement string"))
    end)
  end
  value = value or whole
  assert(type(value) == "string" or type(value) == "number", "invalid replacement value")
  return value
end

function string.gsub(text, pattern, replacement, most)
  assert(replacement, "gsub needs a replacement")
  text, pattern = sub(text, 1), sub(pattern, 1)
  local rest, anchored = unanchored(pattern)
  most = math.min(most or math.maxinteger, anchored and 1 or math.maxinteger)
  local next_match, parts, copied, count = matches(text, rest, 0, anchored), {}, 0, 0
  while count < most do
    local found = next_match()
    if not found then
      break
    end
    parts[#parts + 1] = sub(text, copied + 1, found[1] - 1)
    parts[#parts + 1] = replace(replacement, sub(text, found[1], found[2]), captures(text, table.unpack(found)))
    copied, count = found[2], count + 1
  end
  return concat(parts) .. sub(text, copied + 1), count
end
