local meta = {}
for name in ("add sub mul div mod pow idiv band bor bxor shl shr unm bnot"):gmatch("%a+") do
  meta["__" .. name] = function(a, b) return ("%s(%s,%s)"):format(name, type(a), type(b)), "dropped" end
end
local x = setmetatable({}, meta)
print(x + 1, 1 + x, x - 1, 1.5 * x)
--> add(table,number)	add(number,table)	sub(table,number)	mul(number,table)
print(x / x, x % "2", "2" ^ x, nil // x)
--> div(table,table)	mod(table,string)	pow(string,table)	idiv(nil,table)
print(x & 1.5, "a" | x, x ~ x, 1 << x, x >> 1, x << 1)
--> band(table,number)	bor(string,table)	bxor(table,table)	shl(number,table)	shr(table,number)	shl(table,number)
print(-x, ~x) --> unm(table,table)	bnot(table,table)
local y = setmetatable({}, { __add = function() return "y" end })
print(x + y, y + x, {} + y, y - x) --> add(table,table)	y	y	sub(table,table)
