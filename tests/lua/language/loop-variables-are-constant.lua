-- lua: 5.5
print(load("for i = 1, 2 do i = 3 end"))
--> nil	[string "for i = 1, 2 do i = 3 end"]:1: attempt to assign to const variable 'i'
print(load("for k, v in pairs({}) do k = 3 end"))
--> nil	[string "for k, v in pairs({}) do k = 3 end"]:1: attempt to assign to const variable 'k'
for _, v in ipairs({ 1 }) do
  v = v + 1
  print(v)
end --> 2
