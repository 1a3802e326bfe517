local outside = 1
local function sample(a, b, ...)
  return outside
end
local info = debug.getinfo(sample)
print(info.what, info.short_src, info.linedefined, info.lastlinedefined, info.currentline)
--> Lua	main.lua	2	4	-1
print(info.nups, info.nparams, info.isvararg, info.func == sample, info.name, info.namewhat)
--> 1	2	true	true	nil	
info = debug.getinfo(print)
print(info.what, info.source, info.short_src, info.linedefined, info.nups, info.isvararg)
--> C	=[C]	[C]	-1	0	true
info = debug.getinfo(1, "Sl")
print(info.what, info.linedefined, info.currentline, info.func) --> main	0	13	nil
local lines = {}
for line in pairs(debug.getinfo(load("local a\n\na = 1\n-- note\nreturn a"), "L").activelines) do lines[#lines + 1] = line end
table.sort(lines)
print(table.concat(lines, " ")) --> 1 3 5
print(debug.getinfo(100), pcall(debug.getinfo, 1, "X"))
--> nil	false	bad argument #2 to 'debug.getinfo' (invalid option)
