print(("\a\b\f\n\r\t\v\\\"\'"):byte(1, -1)) --> 7	8	12	10	13	9	11	92	34	39
print("\65\x42\u{43}\0671", #"\0\00\000", #"\u{7FF}\u{FFFF}\u{7FFFFFFF}") --> ABCC1	3	11
print(load("return 'a\\z  \n  b'")(), load("return 'a\\\nb'")() == "a\nb") --> ab	true
print([==[]] and ]=]]==], load("return [[\nfirst]]")(), [[\n]]) --> ]] and ]=]	first	\n
print(load("return [[a\r\nb\n\rc\rd]]")() == "a\nb\nc\nd") --> true
print(load("--[==[ ]] \n ]==] return 1 --[[ x ]] + 1 --[ short")()) --> 2
print(load("return '\233'")():byte()) --> 233
