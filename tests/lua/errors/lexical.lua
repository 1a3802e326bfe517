local function try(source) print(select(2, load(source, "=s"))) end
try("x = 'open") --> s:1: unfinished string near <eof>
try("x = 'open\n'") --> s:1: unfinished string near ''open'
try("x = [[\nopen") --> s:2: unfinished long string (starting at line 1) near <eof>
try("--[[ open") --> s:1: unfinished long comment (starting at line 1) near <eof>
try("x = [=x") --> s:1: invalid long string delimiter near '[='
try("x = 'a\\q'") --> s:1: invalid escape sequence near ''a\q'
try("x = '\\256'") --> s:1: decimal escape too large near ''\256''
try("x = '\\xZ1'") --> s:1: hexadecimal digit expected near ''\xZ'
try("x = '\\u{80000000}'") --> s:1: UTF-8 value too large near ''\u{80000000'
try("x = '\\u41'") --> s:1: missing '{' near ''\u4'
try("x = '\\u{41'") --> s:1: missing '}' near ''\u{41''
