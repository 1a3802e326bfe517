for i = 1, 3 do
  if i == 2 then goto continue end
  local text = "item " .. i
  print(text)
  ::continue::
end
--> item 1
--> item 3

for i = 1, 3 do
  for j = 1, 3 do
    if i * j == 4 then print(i, j); goto found end
  end
end --> 2	2
::found::

local closures, n = {}, 1
::again::
local captured = n
closures[n] = function() return captured end
n = n + 1
if n <= 2 then goto again end
print(closures[1](), closures[2]()) --> 1	2

print(load("goto nowhere"))
--> nil	[string "goto nowhere"]:1: no visible label 'nowhere' for <goto> at line 1
print(load("goto skip; local a; ::skip:: print(a)"))
--5.5> nil	[string "goto skip; local a; ::skip:: print(a)"]:1: <goto skip> at line 1 jumps into the scope of 'a'
--5.4> nil	[string "goto skip; local a; ::skip:: print(a)"]:1: <goto skip> at line 1 jumps into the scope of local 'a'
print(load("::twice:: do ::twice:: end"))
--> nil	[string "::twice:: do ::twice:: end"]:1: label 'twice' already defined on line 1
print(load("do ::inner:: end goto inner"))
--> nil	[string "do ::inner:: end goto inner"]:1: no visible label 'inner' for <goto> at line 1
print(load("::outer:: return function() goto outer end"))
--> nil	[string "::outer:: return function() goto outer end"]:1: no visible label 'outer' for <goto> at line 1
print(load("break"))
--5.5> nil	[string "break"]:1: break outside loop near 'break'
--5.4> nil	[string "break"]:1: break outside loop at line 1
print(load("repeat goto next; local a; ::next:: until a"))
--5.5> nil	[string "repeat goto next; local a; ::next:: until a"]:1: <goto next> at line 1 jumps into the scope of 'a'
--5.4> nil	[string "repeat goto next; local a; ::next:: until a"]:1: <goto next> at line 1 jumps into the scope of local 'a'
