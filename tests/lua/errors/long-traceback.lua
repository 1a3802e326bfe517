local function down(n)
  if n == 0 then return debug.traceback() end
  return (down(n - 1))
end
local text = coroutine.wrap(down)(100)
print(select(2, text:gsub("\n", "")), text:match("%.%.%.[^\n]*")) --> 22	...	(skipping 79 levels)
