---@meta
-- What every script has besides Lua's own library, for the Lua language server. See docs/worlds.md.

---Makes it an error to read a key that the table lacks.
---@generic T: table
---@param object T
---@param what? string What messages call the table
---@return T
function strict(object, what) end

---Raises an error if the table has a named key that is not known.
---@param object table
---@param what string What messages call the table
---@param known string[]
function check_keys(object, what, known) end
