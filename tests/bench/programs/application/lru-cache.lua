-- A least-recently-used cache with expiry, in front of a slow lookup.
-- result: 186309 63691 190191 750214
local ROUNDS = 250000

local LRU = {}
LRU.__index = LRU

function LRU.new(options)
  local self = setmetatable({}, LRU)
  self.capacity = options.capacity
  self.ttl = options.ttl or math.huge
  self.on_evict = options.on_evict
  self.nodes = {}
  self.count = 0
  self.stats = { hits = 0, misses = 0 }
  return self
end

function LRU:_unlink(node)
  if node.prev then node.prev.next = node.next else self.head = node.next end
  if node.next then node.next.prev = node.prev else self.tail = node.prev end
  node.prev, node.next = nil, nil
end

function LRU:_push_front(node)
  node.next = self.head
  if self.head then self.head.prev = node end
  self.head = node
  self.tail = self.tail or node
end

function LRU:delete(key)
  local node = self.nodes[key]
  self:_unlink(node)
  self.nodes[key] = nil
  self.count = self.count - 1
  if self.on_evict then self.on_evict(key, node.value) end
end

function LRU:get(key, now)
  local node = self.nodes[key]
  if node and node.expires < now then
    self:delete(key)
    node = nil
  end
  if not node then
    self.stats.misses = self.stats.misses + 1
    return nil, "not found"
  end
  self.stats.hits = self.stats.hits + 1
  self:_unlink(node)
  self:_push_front(node)
  return node.value
end

function LRU:set(key, value, now)
  if self.count >= self.capacity then self:delete(self.tail.key) end
  local node = { key = key, value = value, expires = now + self.ttl }
  self.nodes[key] = node
  self.count = self.count + 1
  self:_push_front(node)
end

local evicted, seed, total = 0, 9, 0
local cache = LRU.new({ capacity = 500, ttl = 4000, on_evict = function(_, user) evicted = evicted + user.level end })
for now = 1, ROUNDS do
  seed = (seed * 75 + 74) % 65537
  local id = seed % 4 == 0 and seed % 5000 or seed % 300
  local key = "user/" .. id
  local user = cache:get(key, now)
  if not user then
    user = { id = id, level = id % 7 }
    cache:set(key, user, now)
  end
  total = total + user.level
end
return table.concat({ cache.stats.hits, cache.stats.misses, evicted, total }, " ")
