local print = print
x = 1
print(_ENV.x, _ENV == _G, debug.getupvalue(function() return x end, 1) == "_ENV") --> 1	true	true
do
  local _ENV = { x = "local" }
  y = "goes to the local"
  print(x, _ENV.y, type)
end --> local	goes to the local	nil
print(x, y) --> 1	nil
local function with(_ENV) return function() return x end end
print(with({ x = "parameter" })()) --> parameter
local function earlier() return x end
_ENV = { x = "the upvalue is shared" }
print(earlier()) --> the upvalue is shared
