local kept = {}
local cache = setmetatable({}, { __mode = "v" })
local function fill()
  cache[1], cache[2], cache.closure, cache.thread = kept, {}, function() return cache end, coroutine.create(print)
  cache.text, cache.number, cache.builtin = ("s"):rep(100), 1.5, print
end
fill()
collectgarbage()
print(cache[1] == kept, cache[2], cache.closure, cache.thread) --> true	nil	nil	nil
print(#cache.text, cache.number, cache.builtin == print) --> 100	1.5	true
