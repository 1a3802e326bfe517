local meta = getmetatable("")
print(meta.__index == string, ("x").absent, ("x")[1]) --> true	nil	nil
function string.shout(text) return text:upper() .. "!" end
print(("hi"):shout()) --> HI!
meta.__mod = string.format
print("%d apples" % 3) --> 3 apples
meta.__len = function() return 0 end
print(#"never asked") --> 11
meta.__add = nil
print(pcall(function() return "1" + 1 end))
--> false	main.lua:10: attempt to perform arithmetic on a string value (constant '1')
meta.__metatable = "protected"
print(getmetatable(""), ("still works"):len()) --> protected	11
