local function try(source) print(select(2, load(source, "=s"))) end
try("x =") --> s:1: unexpected symbol near <eof>
try("x = = 1") --> s:1: unexpected symbol near '='
try("x") --> s:1: syntax error near <eof>
try("f() = 1") --> s:1: syntax error near '='
try("local 1") --> s:1: <name> expected near '1'
try("if x print(1) end") --> s:1: 'then' expected near 'print'
try("if x then\n\nelse") --> s:3: 'end' expected (to close 'if' at line 1) near <eof>
try("f(1,\n2") --> s:2: ')' expected (to close '(' at line 1) near <eof>
try("t = {1 2}") --> s:1: '}' expected near '2'
try("for i do end") --> s:1: '=' or 'in' expected near 'do'
try("for i = 1 do end") --> s:1: ',' expected near 'do'
try("return 1; x = 2") --> s:1: <eof> expected near 'x'
try("function f(a, 1) end") --> s:1: <name> or '...' expected near '1'
try("a.b:c = 1") --> s:1: function arguments expected near '='
try("end") --> s:1: <eof> expected near 'end'
try("x = @") --> s:1: unexpected symbol near '@'
try("x = \1") --> s:1: unexpected symbol near '<\1>'
