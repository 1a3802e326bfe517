local function upto(limit, last)
  if last < limit then return last + 1, last * 2 end
end
for i, double, missing in upto, 2, 0 do print(i, double, missing) end
--> 1	0	nil
--> 2	2	nil
for i, v in ipairs({ "a", false, nil, "d" }) do print(i, v) end
--> 1	a
--> 2	false
local items = { false }
for v in function() return table.remove(items) end do print("false does not end it", v) end
--> false does not end it	false
for v in setmetatable({}, { __call = function(_, _, last) return not last or nil end }) do print(v) end
--> true
print(pcall(function() for _ in 5 do end end))
--> false	main.lua:15: attempt to call a number value (for iterator 'for iterator')
print(pcall(function() for _ in pairs(nil) do end end))
--> false	main.lua:17: bad argument #1 to 'for iterator' (table expected, got nil)
