global = 1
global = global + 1
print(global, ({ global = 3 }).global) --> 2	3
local function global(x) return x end
print(global "called", global { 5 }[1]) --> called	5
