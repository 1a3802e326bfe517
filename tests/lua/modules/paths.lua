local function save(path, text) assert(io.open(path, "w")):write(text):close() end
print(package.path, package.cpath, (package.config:gsub("\n", " ")))
--> ./?.lua;./?/init.lua	./?.so	/ ; ? ! - 
save("a.lua", "return 'plain'")
save("a.a.lua", "return 'doubled'")
save("x_y.lua", "")
package.path = "./?.?.lua;./?.lua"
print(require("a")) --> doubled	./a.a.lua
print(package.searchpath("a", "?.txt;?.lua")) --> a.lua
print(package.searchpath("x.y", "?.lua", ".", "_")) --> x_y.lua
print(package.searchpath("a.a", "?.lua", "")) --> a.a.lua
print(package.searchpath("x.y", "?.lua;lib/?/init.lua"))
--> nil	no file 'x/y.lua'
--> 	no file 'lib/x/y/init.lua'
