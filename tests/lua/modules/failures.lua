local function save(path, text) assert(io.open(path, "w")):write(text):close() end
print(pcall(require, "absent"))
--> false	module 'absent' not found:
--> 	no field package.preload['absent']
--> 	no file './absent.lua'
--> 	no file './absent/init.lua'
--> 	no file './absent.so'
print(pcall(require, "deep.er.name"))
--> false	module 'deep.er.name' not found:
--> 	no field package.preload['deep.er.name']
--> 	no file './deep/er/name.lua'
--> 	no file './deep/er/name/init.lua'
--> 	no file './deep/er/name.so'
--> 	no file './deep.so'
save("broken.lua", "return +")
print(pcall(require, "broken"))
--> false	error loading module 'broken' from file './broken.lua':
--> 	./broken.lua:1: unexpected symbol near '+'
save("failing.lua", "error('at load time')")
print(pcall(require, "failing")) --> false	./failing.lua:1: at load time
print(package.loaded.failing) --> nil
save("circular.lua", "require('circular')")
print(select(2, pcall(require, "circular")):match("stack overflow")) --> stack overflow
package.path = nil
print(pcall(require, "absent")) --> false	'package.path' must be a string
package.searchers = nil
print(pcall(require, "absent")) --> false	'package.searchers' must be a table
