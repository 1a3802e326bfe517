-- The loader's own message comes from the system, so only Lua's part is compared.
assert(io.open("fake.so", "w")):write("not a library"):close()
print(select(2, pcall(require, "fake")):match("^[^\n]*"))
--> error loading module 'fake' from file './fake.so':
print(select(2, pcall(require, "fake.part")):match("^[^\n]*"))
--> error loading module 'fake.part' from file './fake.so':
local loader, message, stage = package.loadlib("./absent.so", "luaopen_absent")
print(loader, type(message), stage) --> nil	string	open
