local store = { old = 1 }
local proxy = setmetatable({}, { __index = store, __newindex = store })
proxy.old, proxy.new = 2, 3
local lazy = setmetatable({}, {
  __index = function(_, key) return key .. "!" end,
  __newindex = function(t, key, value) rawset(t, key, value * 2) end,
})
lazy[1] = 21
print(lazy.hi, rawget(lazy, "hi"), rawlen(lazy), rawequal(lazy, proxy))
for _ in pairs(lazy) do end
