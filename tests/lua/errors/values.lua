local object = {}
print(select(2, pcall(error, object)) == object) --> true
print(pcall(error))
--5.5> false	<no error object>
--5.4> false	nil
print(pcall(error, false)) --> false	false
print(math.type(select(2, pcall(error, 42, 0)))) --> integer
print(pcall(assert, false)) --> false	assertion failed!
print(pcall(function() assert(nil, "given message") end)) --> false	main.lua:9: given message
print(select(2, pcall(assert, false, object)) == object, assert(1, 2, 3)) --> true	1	2	3
print(pcall(assert)) --> false	bad argument #1 to 'assert' (value expected)
print(pcall(pcall)) --> false	bad argument #1 to 'pcall' (value expected)
print(pcall(nil)) --> false	attempt to call a nil value
print(pcall(pcall, error, "inner")) --> true	false	inner
