local function field(t) return t.x end
local function check(n) if n == 15000 then error("blames the caller", 2) end end
local function outer(t, n)
  check(n)
  return field(t) + 1
end
local point, done = { x = 1 }, 0
print(pcall(function() for i = 1, 20000 do outer(point, i); done = i end end))
--> false	main.lua:4: blames the caller
print(pcall(function() for i = 1, 20000 do outer(i < 12345 and point or nil, 0); done = done + 1 end end))
--> false	main.lua:1: attempt to index a nil value (local 't')
print(done) --> 27343
local caught = 0
for i = 1, 20000 do
  local before = i * 0.5
  if not pcall(outer, i % 100 ~= 0 and point, 0) then caught = caught + before end
end
print(caught) --> 1005000.0
