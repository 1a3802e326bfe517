local seen = {}
local loop = load("for _, n in ipairs {1, 2, 3} do if n == 2 then break end end", "=loop")
debug.sethook(function()
  if debug.getinfo(2, "f").func == loop then
    local name, value = debug.getlocal(2, _VERSION == "Lua 5.4" and 6 or 5)
    seen[#seen + 1] = name == "n" and value or "-"
  end
end, "l")
loop()
debug.sethook()
print(table.concat(seen, " ")) --> - 1 2
