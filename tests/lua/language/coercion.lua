print("10" + 5, "3" * "4", "1.5" + 1, " 0x10 " - 0, "1e1" // 1, -"2") --> 15	12	2.5	16	10.0	-2
print(10 .. 20, 1.0 .. "", 2 ^ 2 .. "x") --> 1020	1.0	4.0x
print(pcall(function() return "ten" + 1 end))
--> false	main.lua:3: attempt to add a 'string' with a 'number'
print(pcall(function() return "10" + {} end))
--> false	main.lua:5: attempt to add a 'string' with a 'table'
print(pcall(function() return "10" < 11 end))
--> false	main.lua:7: attempt to compare string with number
print(("x"):rep("3"), math.abs("-2"), string.len(1234)) --> xxx	2.0	4
