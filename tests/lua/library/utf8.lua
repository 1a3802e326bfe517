local text = "aé€😀"
print(utf8.len(text), utf8.len(text, 4), utf8.len(text, 3)) --> 4	2	nil	3
print(utf8.char(97, 233, 8364, 128512), #utf8.char(0x7FFFFFFF), utf8.codepoint(text, 1, -1))
--> aé€😀	6	97	233	8364	128512
print(utf8.offset(text, 3))
--5.4> 4
--5.5> 4	6
print(utf8.offset(text, -1), utf8.offset(text, 6), utf8.offset(text, 0, 5))
--5.4> 7	nil	4
--5.5> 7	nil	4	6
local found = {}
for at, code in utf8.codes(text) do found[#found + 1] = at .. ":" .. code end
print(table.concat(found, " "), text:gsub(utf8.charpattern, "."))
--> 1:97 2:233 4:8364 7:128512	....	4

print(utf8.len("\u{D800}"), utf8.len("\u{D800}", 1, -1, true), utf8.len("\xC0\x80", 1, -1, true))
--> nil	1	nil	1
print(pcall(utf8.codepoint, "\u{110000}")) --> false	invalid UTF-8 code
print(pcall(utf8.char, 1 << 32)) --> false	bad argument #1 to 'utf8.char' (value out of range)
print(pcall(utf8.offset, text, 1, 3)) --> false	initial position is a continuation byte
print(pcall(utf8.len, text, 1 << 32 | 1))
--> false	bad argument #2 to 'utf8.len' (initial position out of bounds)
print(pcall(utf8.codes("a\x80"), "a\x80", 0)) --> false	invalid UTF-8 code

local long = text:rep(1e4)
print(utf8.len(long), (utf8.offset(long, 39999)), (utf8.offset(long, -39999))) --> 40000	99994	2

print(utf8.len("abcdefghé12345678", 2), utf8.len("abcdefgh12\xff345678")) --> 16	nil	11
