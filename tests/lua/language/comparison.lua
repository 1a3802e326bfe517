local max, min = math.maxinteger, math.mininteger
print(1 == 1.0, "1" == 1, 0.0 == -0.0, nil == false) --> true	false	true	false
-- Mixed comparisons are exact, though the conversion to a float would round.
print(max < 2 ^ 63, max + 0.0 == max, min == -2 ^ 63, min <= -2 ^ 63, min < -2 ^ 63)
--> true	false	true	true	false
print((1 << 53) + 1 > 2 ^ 53, (1 << 53) + 1 == 2 ^ 53, 2 ^ 53 >= (1 << 53) + 1) --> true	false	false
print(1 < 0 / 0, 1 >= 0 / 0, max < math.huge, min > -math.huge) --> false	false	true	true
print("a" < "b", "a" < "ab", "" < "a", "Z" < "a", "a\0b" < "a\0c", "\200" > "z", "10" < "9")
--> true	true	true	true	true	true	true
print({} == {}, print == print, ("x"):rep(50) == ("xx"):rep(25)) --> false	true	true
