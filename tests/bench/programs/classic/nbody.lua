-- result: -0.178875292 4.754181
local ROUNDS = 110000
local sqrt = math.sqrt

-- A star and four planets, on nearly circular orbits.
local STAR_MASS = 4 * math.pi * math.pi
local bodies = { { x = 0.0, y = 0.0, z = 0.0, vx = 0.0, vy = 0.0, vz = 0.0, mass = STAR_MASS } }
for i, radius in ipairs({ 5.2, 9.5, 19.2, 30.1 }) do
  local speed = sqrt(STAR_MASS / radius)
  bodies[i + 1] = { x = radius, y = 0.0, z = 0.1 * i, vx = 0.0, vy = speed, vz = 0.0, mass = 0.04 / (i * i) }
end

local function advance(bodies, count, dt)
  for i = 1, count do
    local a = bodies[i]
    local x, y, z, mass = a.x, a.y, a.z, a.mass
    local vx, vy, vz = a.vx, a.vy, a.vz
    for j = i + 1, count do
      local b = bodies[j]
      local dx, dy, dz = x - b.x, y - b.y, z - b.z
      local distance = sqrt(dx * dx + dy * dy + dz * dz)
      local scale = dt / (distance * distance * distance)
      local pull = b.mass * scale
      vx, vy, vz = vx - dx * pull, vy - dy * pull, vz - dz * pull
      pull = mass * scale
      b.vx, b.vy, b.vz = b.vx + dx * pull, b.vy + dy * pull, b.vz + dz * pull
    end
    a.vx, a.vy, a.vz = vx, vy, vz
    a.x, a.y, a.z = x + dt * vx, y + dt * vy, z + dt * vz
  end
end

local function energy(bodies)
  local total = 0.0
  for i, a in ipairs(bodies) do
    total = total + 0.5 * a.mass * (a.vx * a.vx + a.vy * a.vy + a.vz * a.vz)
    for j = i + 1, #bodies do
      local b = bodies[j]
      local dx, dy, dz = a.x - b.x, a.y - b.y, a.z - b.z
      total = total - a.mass * b.mass / sqrt(dx * dx + dy * dy + dz * dz)
    end
  end
  return total
end

for _ = 1, ROUNDS do advance(bodies, #bodies, 0.01) end
return string.format("%.9f %.6f", energy(bodies), bodies[2].x)
