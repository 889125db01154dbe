-- Closes the places where a script could run on with the clock's hook switched off or unseen.

---@diagnostic disable: duplicate-set-field
local host = ...
local raw_pcall, raw_xpcall, raw_setmetatable, raw_getmetatable = pcall, xpcall, setmetatable, getmetatable
local create, wrap = coroutine.create, coroutine.wrap
local rep, insert, remove, move, concat = string.rep, table.insert, table.remove, table.move, table.concat

-- A handler for an error that the hook raised would itself run inside the hook.
function xpcall(body, handler, ...)
  return raw_xpcall(body, function(thrown)
    if raw_pcall(host.check) then
      return handler(thrown)
    end
    return thrown
  end, ...)
end

---@param ended boolean
local function pass_on(ended, ...)
  if not ended then
    error(..., 0)
  end
  return ...
end

-- A coroutine that the hook kills keeps its hooks off, unless a `pcall` in it turns them on again.
---@param body function
local function protected(body)
  assert(type(body) == "function", "a coroutine needs a function")
  return function(...)
    return pass_on(raw_pcall(body, ...))
  end
end

function coroutine.create(body)
  return create(protected(body))
end

function coroutine.wrap(body)
  return wrap(protected(body))
end

-- The clock disarms the `__close` of every metatable that a script has held.
local metatables = raw_setmetatable(host.metatables, { __mode = "k" })

local function noted(metatable)
  if type(metatable) == "table" then
    metatables[metatable] = true
  end
  return metatable
end

-- Lua runs finalisers with hooks off.
function setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error "`__gc` is not available in the sandbox"
  end
  return raw_setmetatable(object, noted(metatable))
end

function getmetatable(object)
  return noted(raw_getmetatable(object))
end

-- The rest are loops in C, whose length the caller chooses.

function string.rep(text, count, separator)
  local size = #rep(text, 2, separator) - #rep(text, 1)
  assert(size * (count - 1.0) < host.memory, "the string would be over the memory limit")
  return size == 0 and "" or rep(text, count, separator)
end

---@param count number
local function check_length(count)
  assert(count < host.memory, "the list is longer than memory could hold")
end

function table.move(from, first, last, ...)
  check_length(last - (first + 0.0))
  return move(from, first, last, ...)
end

function table.concat(list, separator, first, last)
  last = last or #list
  check_length(last - (first or 1) * 1.0)
  return concat(list, separator, first, last)
end

-- A view of a list whose length is asked for once, so that the length that is checked is used.
---@param list table
local function measured(list)
  local length = #list
  check_length(length)
  if getmetatable(list) == nil then
    return list
  end
  local function fixed()
    return length
  end
  return raw_setmetatable({}, { __index = list, __newindex = list, __len = fixed })
end

function table.insert(list, ...)
  insert(measured(list), ...)
end

function table.remove(list, ...)
  return remove(measured(list), ...)
end
