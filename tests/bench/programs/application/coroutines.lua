-- A cooperative scheduler with channels and timers, and generators that walk a tree.
-- result: 508752
local ROUNDS = 21

local Scheduler = {}
Scheduler.__index = Scheduler

function Scheduler.new() return setmetatable({ ready = {}, now = 0 }, Scheduler) end

function Scheduler:spawn(body)
  table.insert(self.ready, { thread = coroutine.create(body), wake = self.now })
end

function Scheduler:run()
  while #self.ready > 0 do
    local batch = self.ready
    self.ready, self.now = {}, self.now + 1
    for _, task in ipairs(batch) do
      if task.wake <= self.now then
        local ok, delay = coroutine.resume(task.thread, self.now)
        assert(ok, delay)
        task.wake = self.now + (delay or 0)
      end
      if coroutine.status(task.thread) ~= "dead" then table.insert(self.ready, task) end
    end
  end
end

local function send(channel, value)
  while #channel >= 4 do coroutine.yield() end
  channel[#channel + 1] = value
end

local function receive(channel)
  while #channel == 0 do coroutine.yield() end
  return table.remove(channel, 1)
end

local function insert(node, key)
  if not node then return { key = key } end
  if key < node.key then node.left = insert(node.left, key) else node.right = insert(node.right, key) end
  return node
end

local function in_order(root)
  local function visit(node)
    if not node then return end
    visit(node.left)
    coroutine.yield(node.key)
    visit(node.right)
  end
  return coroutine.wrap(function() visit(root) end)
end

local tree
for i = 1, 1000 do tree = insert(tree, i * 617 % 1009) end

local checksum = 0
for round = 1, ROUNDS do
  local scheduler = Scheduler.new()
  for pair = 1, 25 do
    local channel = {}
    scheduler:spawn(function()
      for i = 1, 60 do
        send(channel, i * pair)
        if i % 3 == 0 then coroutine.yield(pair % 3) end
      end
      send(channel, false)
    end)
    scheduler:spawn(function()
      local value = receive(channel)
      while value do
        checksum = (checksum * 3 + value) % 1000003
        coroutine.yield()
        value = receive(channel)
      end
    end)
  end
  scheduler:run()
  for key in in_order(tree) do checksum = (checksum * 5 + key + round) % 1000003 end
  checksum = checksum + scheduler.now
end
return tostring(checksum)
