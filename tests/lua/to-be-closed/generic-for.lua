local function rows()
  local resource = setmetatable({}, { __close = function(_, problem) print("released", problem) end })
  return function(_, row) if row < 2 then return row + 1 end end, nil, 0, resource
end
for row in rows() do print(row) end
--> 1
--> 2
--> released	nil
for _ in rows() do break end --> released	nil
print((function() for row in rows() do return row end end)())
--> released	nil
--> 1
print(pcall(function() for _ in rows() do error("stop", 0) end end))
--> released	stop
--> false	stop
print(pcall(function() for _ in next, {}, nil, "not closable" do end end))
--> false	main.lua:16: variable '(for state)' got a non-closable value
