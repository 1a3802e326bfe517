-- An arena shooter, written with globals as small games are.
-- result: 6760 6002 253
local ROUNDS = 1800

WIDTH, HEIGHT, CELL = 640, 480, 40
entities, score, spawned = {}, 0, 0
seed = 3

function rnd(n)
  seed = (seed * 75 + 74) % 65537
  return seed / 65537 * n
end

function clamp(v, low, high) return math.max(low, math.min(high, v)) end

function spawn(entity)
  spawned = spawned + 1
  entity.age = 0
  table.insert(entities, entity)
  return entity
end

function explode(at)
  for _ = 1, 5 do
    spawn({ kind = "spark", pos = { x = at.x, y = at.y }, vel = { x = rnd(80) - 40, y = rnd(80) - 40 }, life = 0.5 })
  end
end

behaviours = {
  enemy = function(self, dt)
    local dx, dy = player.pos.x - self.pos.x, player.pos.y - self.pos.y
    local distance = math.sqrt(dx * dx + dy * dy) + 0.001
    if self.state == "chase" then
      self.vel.x, self.vel.y = dx / distance * self.speed, dy / distance * self.speed
      if distance < 60 then self.state, self.timer = "flee", 1 + rnd(2) end
    else
      self.vel.x, self.vel.y = -dx / distance * self.speed, -dy / distance * self.speed
      self.timer = self.timer - dt
      if self.timer <= 0 then self.state = "chase" end
    end
  end,
  player = function(self)
    spawn({ kind = "bullet", pos = { x = self.pos.x, y = self.pos.y }, vel = { x = rnd(600) - 300, y = rnd(600) - 300 }, life = 1.5, damage = 1 })
  end,
  spark = function(self, dt) self.vel.y = self.vel.y + 98 * dt end,
}

function cellOf(pos) return math.floor(pos.x / CELL) * 100 + math.floor(pos.y / CELL) end

function update(dt)
  local grid = {}
  for i = 1, #entities do
    local e = entities[i]
    local behave = behaviours[e.kind]
    if behave then behave(e, dt) end
    e.age = e.age + dt
    e.pos.x = clamp(e.pos.x + e.vel.x * dt, 0, WIDTH)
    e.pos.y = clamp(e.pos.y + e.vel.y * dt, 0, HEIGHT)
    if e.life and e.age > e.life then e.dead = true end
    if e.hp then
      local cell = cellOf(e.pos)
      grid[cell] = grid[cell] or {}
      table.insert(grid[cell], e)
    end
  end
  for _, e in ipairs(entities) do
    if e.damage then
      for _, target in ipairs(grid[cellOf(e.pos)] or {}) do
        if not e.dead and math.abs(target.pos.x - e.pos.x) < 8 and math.abs(target.pos.y - e.pos.y) < 8 then
          e.dead, target.hp = true, target.hp - e.damage
          if target.hp == 0 then
            target.dead, score = true, score + 10
            explode(target.pos)
          end
        end
      end
    end
  end
  for i = #entities, 1, -1 do
    if entities[i].dead then table.remove(entities, i) end
  end
end

player = spawn({ kind = "player", pos = { x = WIDTH / 2, y = HEIGHT / 2 }, vel = { x = 0, y = 0 } })
for frame = 1, ROUNDS do
  if frame % 2 == 0 and #entities < 260 then
    spawn({ kind = "enemy", pos = { x = rnd(WIDTH), y = rnd(HEIGHT) }, vel = { x = 0, y = 0 }, hp = 2, speed = 30 + rnd(40), state = "chase" })
  end
  update(1 / 60)
end
return score .. " " .. spawned .. " " .. #entities
