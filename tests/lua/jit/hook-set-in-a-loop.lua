local lines, calls = 0, 0
local function hook(event) if event == "line" then lines = lines + 1 else calls = calls + 1 end end
local function small(n) return n + 1 end
local function switch(i)
  if i == 15000 then debug.sethook(hook, "lc") elseif i == 15010 then debug.sethook() end
end
local total = 0
for i = 1, 30000 do
  switch(i)
  total = small(total)
end
print(total, lines, calls) --> 30000	60	21
