local function run(bytes)
  local file = assert(io.open("saved.lua", "wb"))
  file:write(bytes)
  file:close()
  return pcall(dofile, "saved.lua")
end
print(run("\239\187\191return 'BOM'")) --> true	BOM
print(run("#!/usr/bin/env lua\nerror('shebang')")) --> false	saved.lua:2: shebang
print(run("\239\187\191# both\r\n\r\nerror('CRLF')")) --> false	saved.lua:3: CRLF
print(run("-- caf\233\rerror('CR')")) --> false	saved.lua:2: CR
print(run("return #'caf\233'")) --> true	4
print(run("local caf\233 = 1")) --> false	saved.lua:1: unexpected symbol near '<\233>'
print(run("#")) --> true
print(load("\239\187\191return 1", "=string")) --> nil	string:1: unexpected symbol near '<\239>'
print(load("#!shebang\nreturn 1", "=string")) --> nil	string:1: unexpected symbol near '#'
