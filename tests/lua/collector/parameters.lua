-- lua: 5.5
collectgarbage("param", "pause", 200)
print(collectgarbage("param", "pause", 400), collectgarbage("param", "pause")) --> 200	400
for name in ("minormul majorminor minormajor stepmul stepsize"):gmatch("%a+") do
  assert(math.type(collectgarbage("param", name)) == "integer")
end
print(pcall(collectgarbage, "param", "speed"))
--> false	bad argument #2 to 'collectgarbage' (invalid option 'speed')
print(pcall(collectgarbage, "setpause", 100))
--> false	bad argument #1 to 'collectgarbage' (invalid option 'setpause')
