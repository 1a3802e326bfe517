setmetatable(_G, {
  __index = function(_, name) error("undeclared " .. name, 2) end,
  __newindex = function(_, name) error("cannot create " .. name, 2) end,
})
print(pcall(function() return typo end)) --> false	main.lua:5: undeclared typo
print(pcall(function() typo = 1 end)) --> false	main.lua:6: cannot create typo
print(pcall(function() function helper() end end)) --> false	main.lua:7: cannot create helper
rawset(_G, "declared", false)
declared = 1
print(declared, rawget(_G, "typo")) --> 1	nil
declared = nil
print(pcall(function() return declared end)) --> false	main.lua:12: undeclared declared
