local function try(body) print(coroutine.resume(coroutine.create(body))) end
local function yield() return coroutine.yield("yielded") end
try(function() table.sort({ 1, 2 }, yield) end) --> false	attempt to yield across a C-call boundary
try(function() ("x"):gsub(".", yield) end) --> false	attempt to yield across a C-call boundary
try(function() tostring(setmetatable({}, { __tostring = yield })) end)
--> false	attempt to yield across a C-call boundary
try(function() package.preload.slow = yield; require("slow") end)
--> false	attempt to yield across a C-call boundary
try(function() table.concat(setmetatable({}, { __index = yield }), "", 1, 1) end)
--> false	attempt to yield across a C-call boundary
try(function() for _ in ipairs(setmetatable({}, { __index = yield })) do end end)
--> false	attempt to yield across a C-call boundary
try(function() pairs(setmetatable({}, { __pairs = yield })) end) --> true	yielded
try(function() return (("x"):gsub(".", function() return tostring(coroutine.isyieldable()) end)) end)
--> true	false
try(function() return (("x"):gsub(".", coroutine.wrap(yield))) end) --> true	yielded
try(function()
  assert(io.open("pause.lua", "w")):write("coroutine.yield('from dofile')"):close()
  dofile("pause.lua")
end) --> true	from dofile
