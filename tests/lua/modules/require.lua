local function save(path, text) assert(io.open(path, "w")):write(text):close() end
save("greet.lua", "runs = (runs or 0) + 1; print('loading', ...); return 'value'")
print(require("greet"))
--> loading	greet	./greet.lua
--> value	./greet.lua
print(require("greet")) --> value
package.loaded.greet = nil
print(require("greet"), runs)
--> loading	greet	./greet.lua
--> value	2
save("silent.lua", "")
save("negative.lua", "return false")
save("own.lua", "package.loaded[...] = 'set by itself'")
print(require("silent"), require("negative"), (require("own"))) --> true	false	set by itself
print(require("string") == string, require("_G") == _G, (pcall(require, "Greet"))) --> true	true	false
