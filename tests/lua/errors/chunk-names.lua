local function where(name) return select(2, pcall(load("error('x')", name))) end
print(where()) --> [string "error('x')"]:1: x
print(where("=as given")) --> as given:1: x
print(where("@folder/file.lua")) --> folder/file.lua:1: x
print(where("first line\nsecond line")) --> [string "first line..."]:1: x
print(where(("long "):rep(20))) --> [string "long long long long long long long long long ..."]:1: x
print(where("@" .. ("folder/"):rep(20) .. "end.lua"))
--> ...folder/folder/folder/folder/folder/folder/folder/end.lua:1: x
print(where("=" .. ("name "):rep(20)))
--> name name name name name name name name name name name name:1: x
