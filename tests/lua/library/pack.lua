local function hex(...) return (string.pack(...):gsub(".", function(byte) return ("%02x"):format(byte:byte()) end)) end
print(hex("<i2 >i2 b", -2, 258, -1), hex(">i9", -1), hex("<I9", -1), hex(">f <d", 1, -2))
--> feff0102ff	ffffffffffffffffff	ffffffffffffffff00	3f80000000000000000000c0
print(hex("s1 z c3", "ab", "c", "d"), hex("!4 b i8 b Xi2 x", 1, 2, 3))
--> 0261626300640000	010000000200000000000000030000
print(string.unpack("<i3 s2 z n", string.pack("<i3 s2 z n", -5, "two", "zero", 0.25)))
--> -5	two	zero	0.25	22
print(string.unpack("B", "abc", -1)) --> 99	4
print(string.packsize("l j T i h"), string.packsize("! b d"), pcall(string.packsize, "c2000000000 c2000000000"))
--5.4> 30	16	false	bad argument #1 to 'string.packsize' (format result too large)
--5.5> 30	16	true	4000000000

print(pcall(string.pack, "b", 128)) --> false	bad argument #2 to 'string.pack' (integer overflow)
print(pcall(string.pack, "ii", 1))
--> false	bad argument #3 to 'string.pack' (number expected, got nil)
print(pcall(string.pack, "i17", 1)) --> false	integral size (17) out of limits [1,16]
print(pcall(string.pack, "!4 i3", 1))
--> false	bad argument #1 to 'string.pack' (format asks for alignment not power of 2)
print(pcall(string.packsize, "z"))
--> false	bad argument #1 to 'string.packsize' (variable-length format)
print(pcall(string.unpack, "i9", ("\1"):rep(9)))
--> false	9-byte integer does not fit into Lua Integer
print(pcall(string.unpack, "<s8", "\1\0\0\0\1\0\0\0x"))
--> false	bad argument #2 to 'string.unpack' (data string too short)
print(pcall(string.unpack, "b", "a", 1 << 32))
--> false	bad argument #3 to 'string.unpack' (initial position out of string)
