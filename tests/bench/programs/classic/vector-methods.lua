-- result: 343693.1771 13.188755
local ROUNDS = 300000

local Vector = {}
Vector.__index = Vector

function Vector.new(x, y, z) return setmetatable({ x = x, y = y, z = z }, Vector) end
function Vector:add(other) return Vector.new(self.x + other.x, self.y + other.y, self.z + other.z) end
function Vector:scale(k) return Vector.new(self.x * k, self.y * k, self.z * k) end
function Vector:dot(other) return self.x * other.x + self.y * other.y + self.z * other.z end
function Vector:length() return math.sqrt(self:dot(self)) end

local position, velocity = Vector.new(0.0, 0.0, 0.0), Vector.new(1.0, 0.5, 0.25)
local total = 0.0
for i = 1, ROUNDS do
  position = position:add(velocity:scale(1 / i))
  total = total + position:dot(velocity) / position:length()
end
return string.format("%.4f %.6f", total, position.x)
