local function name()
  local info = debug.getinfo(1, "nt")
  print(info.namewhat, info.name, info.istailcall)
end
local object = setmetatable({ field = name }, { __index = name, __add = name, __lt = name, __close = name })
global_name = name
name() --> local	name	false
global_name() --> global	global_name	false
object.field() --> field	field	false
object:field() --> method	field	false
local _ = object.absent, object + 1, object > 1
--> metamethod	index	false
--> metamethod	add	false
--> metamethod	lt	false
for _ in name do end --> for iterator	for iterator	false
do local _ <close> = object end --> metamethod	close	false
pcall(function() name() end) --> upvalue	name	false
pcall(function() return name() end) --> 	nil	true
pcall(name) --> 	nil	false
