local function lines(source)
  local chunk, seen = load(source, "=s"), {}
  debug.sethook(function(_, line)
    if debug.getinfo(2, "S").source == "=s" then seen[#seen + 1] = line end
  end, "l")
  chunk()
  debug.sethook()
  return table.concat(seen, " ")
end
print(lines("local a = 1\nif a == 2 then\na = 3\nelse\na = 4\nend")) --> 1 2 5 6
print(lines("for i = 1, 2 do\nlocal a = i\nend")) --> 1 2 1 2 1 3
print(lines("for i = 1, 3 do local a = i end")) --> 1 1 1
print(lines("local n = 0\nwhile n < 2 do\nn = n + 1\nend\nreturn n")) --> 1 2 3 2 3 2 5
print(lines("local n = 0\nrepeat\nn = n + 1\nuntil n == 2")) --> 1 3 4 3 4
print(lines("for _ in ipairs({1, 2}) do\nlocal a\nend")) --> 1 2 1 2 1 3
print(lines("local function f()\nreturn 1\nend\nf()\nf()")) --> 3 4 2 5 2
print(lines("local off <const> = false\nif not ... then\nx = 1\nelse\nx = 2\nend\nif off then\nx = 3\nend")) --> 2 3 7 9
