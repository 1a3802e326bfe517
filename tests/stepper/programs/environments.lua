x = 1
local function read(_ENV) return x end
read { x = 2 }
do
  local _ENV = setmetatable({}, { __index = _G })
  y = x
  local function inner() return z end
  inner()
end
local env = { x = 3 }
local chunk = load("return x", "=rule", "t", env)
chunk()
debug.setupvalue(chunk, 1, { x = 4 })
chunk()
global limit = 10
