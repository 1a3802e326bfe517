-- lua: 5.4
print(load("return function(...args) end"))
--> nil	[string "return function(...args) end"]:1: ')' expected near 'args'
print(load("global x")) --> nil	[string "global x"]:1: syntax error near 'x'
print(load("local <const> a = 1")) --> nil	[string "local <const> a = 1"]:1: <name> expected near '<'
for i = 1, 2 do
  i = i * 10
  print(i)
end
--> 10
--> 20
