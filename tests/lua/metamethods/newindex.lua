local store = {}
local proxy = setmetatable({ own = 1 }, { __newindex = store })
proxy.own, proxy.new, proxy[1] = 2, 3, 4
print(proxy.own, proxy.new, store.own, store.new, store[1]) --> 2	nil	nil	3	4
proxy.own = nil
proxy.own = "absent again"
print(proxy.own, store.own) --> nil	absent again
local logged = setmetatable({}, { __newindex = function(t, key, value)
  print("set", key, value)
  if key then rawset(t, key, value) end
end })
logged.a = 1 --> set	a	1
logged.a = 2
logged.b = nil --> set	b	nil
logged[nil] = 3 --> set	nil	3
