io.output("list.txt")
io.write("1 2\n3 4\n"):close()
print(pcall(io.write, "x")) --> false	default output file is closed
io.output(io.stdout)
local products = {}
for a, b in io.lines("list.txt", "n", "n") do products[#products + 1] = a * b end
print(table.concat(products, ",")) --> 2,12
local step, _, _, file = io.lines("list.txt")
print(step(), step(), select("#", step()), io.type(file)) --> 1 2	3 4	0	closed file
print(pcall(step)) --> false	file is already closed
io.input("list.txt")
for _ in io.lines() do end
print(io.type(io.input())) --> file
print(pcall(io.lines, "absent.txt"))
--> false	cannot open file 'absent.txt' (No such file or directory)
print(os.rename("list.txt", "moved.txt"), os.remove("list.txt"))
--> true	nil	list.txt: No such file or directory	2
print(os.remove("moved.txt"), io.input():seek("set"), io.read()) --> true	0	1 2
