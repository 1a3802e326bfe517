local shapes = { round = { radius = 2 } }
function shapes.round:grow(by) self.radius = self.radius + by; return self end
function shapes.round.name() return "round" end
print(shapes.round:grow(1):grow(2).radius, shapes.round.name()) --> 5	round
local evaluated = 0
local function get() evaluated = evaluated + 1; return shapes.round end
get():grow(1)
print(evaluated) --> 1
print(("abc"):upper(), #{ table.unpack { 1, 2 } }, type "x", type [[x]]) --> ABC	2	string	string
