-- Metamethods that compiled code calls count towards the limit, so a message handler still has room.
local counter = setmetatable({}, {
  __index = function(self, n)
    if n == 0 then return 0 end
    return self[n - 1] + 1
  end,
})
local function reach(n) return counter[n] end
for _ = 1, 3000 do reach(10) end

local function handler(message) return "handled: " .. message:match("stack overflow") end
print(xpcall(reach, handler, 150)) --> true	150
print(xpcall(reach, handler, 250)) --> false	handled: stack overflow
print(xpcall(reach, handler, -1)) --> false	handled: stack overflow
