-- result: 925176 10102008.00
local ROUNDS = 24
local json = require("dkjson")

local catalogue = {}
for id = 1, 200 do
  catalogue[id] = {
    id = id,
    title = ("Volume %d: \"tides\" & caf\u{e9}s"):format(id),
    price = id * 1.25,
    available = id % 4 ~= 0,
    ratings = { id % 5, id % 3, 4, 5 },
    publisher = { name = "Press " .. id % 9, city = "Porto", founded = 1900 + id % 100 },
  }
end

local bytes, total = 0, 0
for round = 1, ROUNDS do
  local text = json.encode(catalogue, { indent = round % 2 == 0 })
  bytes = bytes + #text
  for _, book in ipairs(json.decode(text)) do
    total = total + book.price + #book.title + book.publisher.founded + book.ratings[1]
  end
end
return string.format("%d %.2f", bytes, total)
