print(load("local a = 1; return a" .. (" + a"):rep(199999))()) --> 200000
print(load("local a = false; return a" .. (" or a"):rep(2000) .. " or 'last'")()) --> last
print(load("local t = {}; t.t = t; return t" .. (".t"):rep(50000) .. " == t")()) --> true
print(load("local n = 0; if n == 1 then " .. ("elseif n == 1 then "):rep(2000) .. "else return 'else' end")())
--> else
print(load("local n = 0; for _ = 1, 2 do " .. ("n = n + 1; "):rep(20000) .. "end; return n")())
--> 40000
local constants = {}
for i = 1, 70000 do constants[i] = i .. ".5" end
print(load("local t = {" .. table.concat(constants, ",") .. "}; t.late = 0.25; return t[70000] + t.late")())
--> 70000.75
