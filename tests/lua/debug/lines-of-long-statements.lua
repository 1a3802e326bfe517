local function lines(source)
  local chunk, seen = load(source), {}
  debug.sethook(function(_, line)
    if debug.getinfo(2, "f").func == chunk then seen[#seen + 1] = line end
  end, "l")
  chunk()
  debug.sethook()
  return table.concat(seen, " ")
end
print(lines("return type(\n{}\n)")) --> 1
print(lines("for _ in\nnext, {1}\ndo\nlocal a\nend")) --> 2 3 4 2 5
closer = setmetatable({}, { __close = function() end })
print(lines("for _ in next, {1}, nil, closer do\nbreak\nend\nreturn"))
--5.5> 1 2 4
--5.4> 1 2 3 4
