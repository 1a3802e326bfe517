-- lua: 5.4
-- result: 249364
local ROUNDS = 140
local class = require("pl.class")
local List = require("pl.List")
local OrderedMap = require("pl.OrderedMap")
local Set = require("pl.Set")
local pretty = require("pl.pretty")
local stringx = require("pl.stringx")
local tablex = require("pl.tablex")

local Record = class()
function Record:_init(id) self.id = id end

local Track = class(Record)
function Track:_init(line)
  local id, title, seconds, genres = table.unpack(stringx.split(line, ";"):map(stringx.strip))
  self:super(tonumber(id))
  self.title, self.seconds, self.genres = stringx.title(title), tonumber(seconds), stringx.split(genres)
end

local genres = { "folk", "jazz", "dub", "choral", "surf" }
local total = 0
for round = 1, ROUNDS do
  local lines = List.range(1, 100):map(function(id)
    return ("%d; night song %d ; %d; %s %s"):format(id, id * round, 90 + id * 37 % 200, genres[id % 5 + 1], genres[id % 3 + 1])
  end)
  local tracks = stringx.splitlines(lines:join("\n")):map(Track)
  local long = tracks:filter(function(track) return track:is_a(Record) and track.seconds > 150 end)
  local by_genre, seen = OrderedMap(), Set({})
  for track in long:iter() do
    by_genre:set(track.genres[1], (by_genre:get(track.genres[1]) or List()):append(track.id))
    seen = seen + Set(track.genres)
  end
  local summary = {}
  for genre, ids in by_genre:iter() do summary[genre] = { count = #ids, ids = ids:slice(1, 10) } end
  assert(tablex.deepcompare(summary, tablex.deepcopy(summary)))
  total = total + Set.len(seen) + #pretty.write(summary) + tablex.reduce("+", long:map(function(track) return #track.title end))
end
return tostring(total)
