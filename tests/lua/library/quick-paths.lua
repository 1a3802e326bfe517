-- Each short cut agrees with the general case at its edges.
print(1 ^ 1e308, (-1) ^ 1e305, (-0.0) ^ 3, (-0.0) ^ 0.5, (-1 / 0) ^ 0.5) --> 1.0	1.0	-0.0	0.0	inf
print(3 ^ 33 == 5559060566555523, (-2) ^ 63 == math.mininteger, (0 / 0) ^ 0) --> true	true	1.0
print(tonumber("999999999999999999"), math.type(tonumber("18446744073709551616"))) --> 999999999999999999	float

local text, position = ("aé€😀xyz"):rep(9), 0
for start in text:gmatch("()" .. utf8.charpattern) do
  position = position + 1
  assert(utf8.offset(text, position) == start)
end
print((utf8.offset(text, position + 1)), utf8.offset(text, position + 2)) --> 118	nil

for day = 0, 800 do
  local date = os.date("!*t", day * 86400)
  assert(date.day >= 1 and date.day <= 31 and os.time(date) == day * 86400)
end

print(string.unpack(">i16", ("\255"):rep(16)), (pcall(string.unpack, "I9", ("\255"):rep(9)))) --> -1	false
