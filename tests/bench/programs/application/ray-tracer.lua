-- Spheres over a chequered floor, with shadows and reflections. Vectors use operators.
-- result: 753264
local SIZE = 90

local Vec = {}
Vec.__index = Vec
local function vec(x, y, z) return setmetatable({ x = x, y = y, z = z }, Vec) end
Vec.__add = function(a, b) return vec(a.x + b.x, a.y + b.y, a.z + b.z) end
Vec.__sub = function(a, b) return vec(a.x - b.x, a.y - b.y, a.z - b.z) end
Vec.__mul = function(a, b)
  if type(b) == "number" then return vec(a.x * b, a.y * b, a.z * b) end
  return vec(a.x * b.x, a.y * b.y, a.z * b.z)
end
function Vec:dot(b) return self.x * b.x + self.y * b.y + self.z * b.z end
function Vec:unit() return self * (1 / math.sqrt(self:dot(self))) end

local Sphere = {}
Sphere.__index = Sphere
function Sphere:intersect(ray)
  local offset = self.centre - ray.origin
  local along = offset:dot(ray.direction)
  local square = self.radius ^ 2 - offset:dot(offset) + along ^ 2
  if along > 0 and square > 0 then return along - math.sqrt(square) end
end
function Sphere:normal(point) return (point - self.centre):unit() end
function Sphere:colourAt() return self.colour end

local floor = { shine = 0.2 }
function floor:intersect(ray)
  if ray.direction.y < 0 then return -ray.origin.y / ray.direction.y end
end
function floor:normal() return vec(0, 1, 0) end
function floor:colourAt(point)
  return (math.floor(point.x) + math.floor(point.z)) % 2 == 0 and vec(1, 1, 1) or vec(0.1, 0.1, 0.1)
end

local scene = { floor }
for i = 1, 5 do
  scene[#scene + 1] = setmetatable({
    centre = vec(i * 1.3 - 3.9, 0.6, 4 + i % 2), radius = 0.6, colour = vec(i / 5, 0.5, 1 - i / 5), shine = 0.5,
  }, Sphere)
end
local lights = { { position = vec(-4, 6, 0), colour = vec(0.7, 0.6, 0.5) }, { position = vec(5, 4, 1), colour = vec(0.3, 0.3, 0.5) } }

local function nearest(ray)
  local best, hit = math.huge, nil
  for _, thing in ipairs(scene) do
    local distance = thing:intersect(ray)
    if distance and distance > 1e-6 and distance < best then best, hit = distance, thing end
  end
  return hit, best
end

local function trace(ray, depth)
  local thing, distance = nearest(ray)
  if not thing then return vec(0.2, 0.3, 0.5) end
  local point = ray.origin + ray.direction * distance
  local normal, colour = thing:normal(point), vec(0, 0, 0)
  for _, light in ipairs(lights) do
    local towards = (light.position - point):unit()
    if not nearest({ origin = point, direction = towards }) then
      colour = colour + thing:colourAt(point) * light.colour * math.max(0, normal:dot(towards))
    end
  end
  if depth == 3 then return colour end
  local bounce = ray.direction - normal * (2 * normal:dot(ray.direction))
  return colour + trace({ origin = point, direction = bounce }, depth + 1) * thing.shine
end

local eye, brightness = vec(0.01, 1.5, -1), 0
for y = 1, SIZE do
  for x = 1, SIZE do
    local colour = trace({ origin = eye, direction = vec(x / SIZE - 0.5, 0.3 - y / SIZE, 1):unit() }, 1)
    brightness = brightness + math.floor(math.min(1, (colour.x + colour.y + colour.z) / 3) * 255)
  end
end
return tostring(brightness)
