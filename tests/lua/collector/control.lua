print(collectgarbage(), collectgarbage("isrunning"), math.type(collectgarbage("count")))
--> 0	true	float
print(collectgarbage("stop"), collectgarbage("isrunning"), collectgarbage("restart"), collectgarbage("isrunning"))
--> 0	false	0	true
collectgarbage("incremental")
print(collectgarbage("generational"), collectgarbage("incremental"), collectgarbage("incremental"))
--> incremental	generational	incremental
repeat until collectgarbage("step")
print(pcall(collectgarbage, "sweep"))
--> false	bad argument #1 to 'collectgarbage' (invalid option 'sweep')

local before = collectgarbage("count")
local big = {}
for i = 1, 200000 do big[i] = i end
print(collectgarbage("count") - before > 1000) --> true
big = nil
collectgarbage()
print(collectgarbage("count") - before < 100) --> true
