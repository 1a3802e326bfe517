local function line(source) return (select(2, pcall(load(source, "=s"))):match(":(%d+):")) end
print(line("local a = {}\nlocal b = 1\n+\na")) --> 3
print(line("local a\na\n(\n1\n)")) --> 3
print(line("local a = {}\nreturn a\n.b\n.c")) --> 4
print(line("local t = {\n1,\n-nil,\n}")) --> 3
print(line("for i = 1,\n'x'\ndo\nend")) --> 3
print(line("for k in\n5\ndo\nend")) --> 2
print(line("function missing.f()\n\nend")) --> 1
print(line("local s = [[\n\n]] --[[\n]] error('x')")) --> 4
print(line(("\n"):rep(70000) .. "error('x')")) --> 70001
