local real = _G
_G = { x = "decoy" }
x = "real"
print(x, _G.x, real.x, load("return x")()) --> real	decoy	real	real
_G = nil
print(x, _G, package.loaded._G == real) --> real	nil	true
local load, print = load, print
_ENV = {}
print(load("return x")()) --> real
