local function contents()
  local file <close> = assert(io.open("out.txt"))
  return file:read("a")
end
local file = assert(io.open("out.txt", "w+"))
file:write(1, " ", 2.0, " ", 0.5):flush()
print(contents())
--5.5> 1 2.0 0.5
--5.4> 1 2 0.5
file:seek("set")
file:read(1)
file:write("-"):close()
print(contents())
--5.5> 1-2.0 0.5
--5.4> 1-2 0.5
file = assert(io.open("out.txt", "a"))
file:setvbuf("full")
file:seek("set")
file:write("!")
print(contents():sub(-1), file:flush() and contents():sub(-1)) --> 5	!
file:setvbuf("line")
file:write("a\n")
print(contents():sub(-2, -2), file:read()) --> a	nil	Bad file descriptor	9
file:setvbuf("full")
file:write("forgotten")
file = nil
collectgarbage()
print(contents():sub(-9)) --> forgotten
print(io.open("out.txt"):write("x"))
--5.5> nil	Bad file descriptor	9	0
--5.4> nil	Bad file descriptor	9
print(io.open("no/folder.txt", "w")) --> nil	no/folder.txt: No such file or directory	2
print(io.open("out.txt/below")) --> nil	out.txt/below: Not a directory	20
print(pcall(io.open, "out.txt", "rw")) --> false	bad argument #2 to 'io.open' (invalid mode)
print(io.stdout:close()) --> nil	cannot close standard file

-- Short pieces are joined before they are written; a bad one still follows those before it.
io.write("a", 1, "", -2, "\n") --> a1-2
print((pcall(io.write, "b", 3, {}))) --> b3false
