local stack, total = {}, 0
for round = 1, 4 do
  for i = 1, 5000 * round do stack[#stack + 1] = i end
  while #stack > round do
    total = total + stack[#stack]
    stack[#stack] = nil
  end
end
print(total, #stack) --> 375024996	4

local queue, head = { 1 }, 0
for _, n in ipairs(queue) do
  head = head + 1
  if n < 20000 then queue[#queue + 1] = n + 1 end
end
print(head) --> 20000

local window = {}
for i = 1, 20000 do window[i], window[i - 8] = i, nil end
print(window[19992], window[19993]) --> nil	19993

local list, found = { 10, 20, 30 }, 0
local keys = { 0, -1, 4, 2.0, 2.5, (1 << 32) + 1, math.mininteger, "1" }
for i = 1, 20000 do found = found + (list[keys[i - 19000] or 1] or 0) end
print(found) --> 199940
