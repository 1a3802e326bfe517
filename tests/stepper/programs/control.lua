local worker = coroutine.create(function(n)
  local reply = coroutine.yield(n + 1)
  return reply
end)
coroutine.resume(worker, 1)
coroutine.resume(worker, "é")
table.sort({ 2, 1 }, function(a, b) return a < b end)
io.write((("ab"):gsub("b", function(s) return s end)), "\n")
local function tail(n) if n > 0 then return tail(n - 1) end end
tail(1)
for i = 1, 2 do end
