local function compiles(open, middle, close, depth)
  return load("local a, f; " .. open:rep(depth) .. middle .. close:rep(depth)) ~= nil
end
for _, depth in ipairs({ 80, 100000 }) do
  print(compiles("do ", "", " end", depth), compiles("f(", "1", ")", depth), compiles("f{", "", "}", depth))
  print(compiles("function f() ", "", " end", depth), compiles("a, ", "a = 1", "", depth))
  print(load("return " .. ("-  "):rep(depth) .. "1") ~= nil, load("local a; return a" .. (" .. a"):rep(depth)) ~= nil)
end
--> true	true	true
--> true	true
--> true	true
--> false	false	false
--> false	false
--> false	false
