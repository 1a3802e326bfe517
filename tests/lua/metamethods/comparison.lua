local meta = {}
function meta.__lt(a, b) print("lt", type(a), type(b)); return 0 end
function meta.__le(a, b) print("le", type(a), type(b)) end
function meta.__eq() print("eq"); return "yes" end
local x, y = setmetatable({}, meta), setmetatable({}, meta)
print(x < 1, x > 1)
--> lt	table	number
--> lt	number	table
--> true	true
print(x <= "a", x >= 2.5)
--> le	table	string
--> le	number	table
--> false	false
print(x == y, x ~= y, {} == x)
--> eq
--> eq
--> eq
--> true	false	true
-- __eq is asked only about two different tables.
print(x == x, x == 1, x == io.stdout, rawequal(x, y)) --> true	false	false	false
