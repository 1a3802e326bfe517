-- lua: 5.5
local function run(source)
  local chunk, problem = load(source, "=s", "t", {})
  if not chunk then return problem end
  return select(2, pcall(chunk))
end
print(run("global a; a = 1; return a")) --> 1
print(run("global a; return b")) --> s:1: variable 'b' not declared
print(run("global a, b = 1, 2; return a + b")) --> 3
print(run("do global a end; b = 2; return b")) --> 2
print(run("global a; global *; b = 3; return b")) --> 3
print(run("global <const> *; a = 1")) --> s:1: attempt to assign to const variable 'a'
print(run("global <const> *; global a; a = 4; return a, b")) --> 4	nil
print(run("global a <const>; a = 1")) --> s:1: attempt to assign to const variable 'a'
print(run("global a <close>")) --> s:1: global variables cannot be to-be-closed
print(run("global function f(n) return n == 0 and 'done' or f(n - 1) end; return f(2)")) --> done
print(run("a = 1; global a = 2")) --> s:1: global 'a' already defined
print(run("f = false; global function f() end")) --> s:1: global 'f' already defined
print(run("local a = 1; do global a; a = 2 end; return a, _ENV.a")) --> 1	2
print(run("global a; return function() return b end")) --> s:1: variable 'b' not declared
print(run("global _ENV, a; a = 1")) --> s:1: _ENV is global when accessing variable 'a'
print(run("local <const> a, b = 1, 2; b = 3")) --> s:1: attempt to assign to const variable 'b'
