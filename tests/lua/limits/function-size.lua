local function names(prefix, count)
  local list = {}
  for i = 1, count do list[i] = prefix .. i end
  return table.concat(list, ", ")
end
local function problem(source) return (select(2, load(source, "=s")) or "compiles"):gsub(" near.*", "") end
print((problem("local " .. names("a", 200)))) --> compiles
print((problem("local " .. names("a", 201) .. " = 1")))
--> s:1: too many local variables (limit is 200) in main function
print((problem("f(" .. names("a", 300) .. ")")))
--5.5> s:1: too many registers (limit is 255) in main function
--5.4> s:1: function or expression needs too many registers
print((problem(("local %s; function f() local %s; return function() return {%s, %s} end end"):format(
  names("a", 150), names("b", 150), names("a", 150), names("b", 150)))))
--> s:1: too many upvalues (limit is 255) in function at line 1
