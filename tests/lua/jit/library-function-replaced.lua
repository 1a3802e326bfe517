local function replaced(library, name, replacement, body)
  local original, total = library[name], 0
  for i = 1, 12000 do
    if i == 10001 then library[name] = replacement end
    total = total + body(i)
  end
  library[name] = original
  return total
end
local function zero() return 0 end
print(replaced(math, "floor", zero, function(i) return math.floor(i / 2) end)) --> 25000000
print(replaced(math, "max", math.min, function(i) return math.max(i, 1) end)) --> 50007000
print(replaced(string, "byte", zero, function() return ("a"):byte() end)) --> 970000
print(replaced(getmetatable(""), "__index", { len = zero }, function() return ("abc"):len() end))
--> 30000
print(replaced(table, "insert", zero, function() local t = {}; table.insert(t, 1); return #t end))
--> 10000
print(replaced(_G, "type", zero, function(i) return type(i) == "number" and 1 or 0 end)) --> 10000
print(replaced(_G, "select", zero, function(...) return select("#", ...) end)) --> 10000
print(replaced(_G, "setmetatable", rawequal, function() return setmetatable({}, {}) and 1 or 0 end))
--> 10000
print(replaced(_G, "ipairs", pairs, function() local n = 0; for _ in ipairs({ 1, x = 2 }) do n = n + 1 end; return n end))
--> 14000
print(replaced(_G, "pairs", ipairs, function() local n = 0; for _ in pairs({ 1, x = 2 }) do n = n + 1 end; return n end))
--> 22000
