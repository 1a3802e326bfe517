-- lua: 5.5
local function describe(...args) return args.n, args[1], args[args.n], args[0], args.other end
print(describe()) --> 0	nil	nil	nil	nil
print(describe("a", nil, "c")) --> 3	a	c	nil	nil
print((function(...t) return t[1.0], t[1.5], t["1"] end)("one")) --> one	nil	nil
local function edit(...args)
  args[1], args.n = "changed", 2
  return ...
end
print(edit(1, 2, 3)) --> changed	2
local function keep(first, ...rest) return rest end
print(keep(1, 2, 3).n, keep() ~= keep(), (function(...t) return function() return t[2] end end)(1, 2)())
--> 2	true	2
print(pcall(function(...t) t.n = "many"; return ... end))
--> false	main.lua:14: vararg table has no proper 'n'
print(load("return function(...t) t = {} end"))
--> nil	[string "return function(...t) t = {} end"]:1: attempt to assign to const variable 't'
