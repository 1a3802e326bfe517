local registry = debug.getregistry()
print(registry._LOADED == package.loaded, registry._PRELOAD == package.preload, registry[2] == _G)
--> true	true	true
print(registry["FILE*"] == getmetatable(io.stdout)) --> true
print(debug.getuservalue(1), debug.getuservalue(io.stdout, 1), debug.setuservalue(io.stdout, 1, 1))
--> nil	nil	nil
