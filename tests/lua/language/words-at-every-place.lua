-- Names are read eight bytes at a time, and the source in stretches of 16 KB.
local failures = 0
local function check(source, expected)
  local env = setmetatable({}, { __index = function(_, name) return name end })
  if assert(load(source, "=source", "t", env))() ~= expected then failures = failures + 1 end
end

for _, word in ipairs({ "a_Z09zA_z9Z_", "functional", "elseifs", "end_", "nill" }) do
  for length = 1, #word do
    local name = word:sub(1, length)
    if load("local " .. name) then
      for _, after in ipairs({ "", ";", "--", " -- and then some", "\r\n" }) do
        check("return " .. name .. after, name)
      end
    end
  end
end

for gap = 16370, 16390 do
  local spaces = (" "):rep(gap)
  check(spaces .. "return name", "name")
  check("return 'a\\z" .. spaces .. "b'", "ab")
  check("return --" .. spaces .. "\n-- more\nname", "name")
end
print(failures) --> 0

for _, byte in ipairs({ "@", "`", "\xc1", "\xe1", "\xb0", "\xdf" }) do
  io.write(load("local name" .. byte .. "rest") and "name " or "refused ")
end
print("all") --> refused refused refused refused refused refused all
