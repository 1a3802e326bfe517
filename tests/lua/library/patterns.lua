print(("key = value"):find("(%w+) = (%w+)")) --> 1	11	key	value
print(("a.b"):find(".", 1, true), ("a+b"):find("+b", -2, true), ("ab"):find("", 3), ("ab"):find("", 4))
--> 2	2	3	nil
print(("  trim me  "):match("^%s*(.-)%s*$"), ("f(a(b))c"):match("%b()"), ("say 'hi'"):match("(['\"])(.-)%1"))
--> trim me	(a(b))	'	hi
print(("THE (quick) fox"):gsub("%f[%a]%a+", "<%0>")) --> <THE> (<quick>) <fox>	3
print(("abc"):gsub("", "-"), ("abc"):gsub("%w*", "x"), ("abc"):gsub("()", "%1", 2))
--> -a-b-c-	x	1a2bc	2
print(("$a $b $c"):gsub("%$(%a)", { a = 1.5, b = false })) --> 1.5 $b $c	3
print(("ab"):gsub(".", setmetatable({}, { __index = function(_, key) return key:upper() end })))
--> AB	2

local found = {}
for word in ("^a ^b"):gmatch("^%a") do found[#found + 1] = word end
for at in ("ab"):gmatch("()", 2) do found[#found + 1] = at end
print(table.concat(found, " ")) --> ^a ^b 2 3

-- A replacement may use the pattern that is being matched.
local function nest(text) return (text:gsub("%b()", function(it) return "[" .. nest(it:sub(2, -2)) .. "]" end)) end
print(nest("a(b(c)(d))(e)")) --> a[b[c][d]][e]

-- A mistake counts only when a match reaches it.
print(("b"):match("a["), pcall(string.match, "a", "a["))
--> nil	false	malformed pattern (missing ']')
print(pcall(string.match, "a", "(a")) --> false	unfinished capture
print(pcall(string.match, "a", "a)")) --> false	invalid pattern capture
print(pcall(string.match, "a", "(a)%2")) --> false	invalid capture index %2
print(pcall(string.match, "a", ("()"):rep(33))) --> false	too many captures
print(pcall(string.gsub, "a", "a", "%")) --> false	invalid use of '%' in replacement string
print(pcall(string.gsub, "a", "a", { a = {} })) --> false	invalid replacement value (a table)
print(#("a"):rep(300):match(("a?"):rep(199)), pcall(string.match, ("a"):rep(300), ("a?"):rep(200)))
--> 199	false	pattern too complex
print(coroutine.resume(coroutine.create(string.gsub), "a", ".", coroutine.yield))
--> false	attempt to yield across a C-call boundary

local long = ("a"):rep(1e5)
print((long .. "b"):find("^.-b"), ("(" .. long .. ")"):find("%b()"), #(long .. "," .. long):match("^(a+),%1$"))
--> 1	1	100000
print(("x" .. long):find(long .. "$")) --> 2	100001

-- A search that fails at the start of a run goes on after it.
print(("aab aac"):find("(a+)c")) --> 5	7	aa
print(("aaba"):find("(a+)b%1")) --> 2	4	a
print(("ab"):gsub(".-", "|")) --> |a|b|	3
print(("one  two  "):gsub("%s+$", "")) --> one  two	1
