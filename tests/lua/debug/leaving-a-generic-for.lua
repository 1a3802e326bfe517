local seen = {}
local loop = load("for _ in next, {1} do\n break\nend\nreturn", "=loop")
debug.sethook(function(_, line)
  if debug.getinfo(2, "f").func == loop then
    seen[#seen + 1] = line .. (debug.getlocal(2, 1) == "(for state)" and "*" or "")
  end
end, "l")
loop()
debug.sethook()
print(table.concat(seen, " "))
--5.5> 1 2* 4
--5.4> 1 2* 3 4
