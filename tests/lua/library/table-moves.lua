-- Moves that cross the edges of the array part, against a plain copy by way of a third table.
local kinds = {
  plain = function(list) return list end,
  inheriting = function(list) return setmetatable(list, { __index = { [6] = "inherited" } }) end,
  guarded = function(list) return setmetatable(list, { __newindex = rawset }) end,
}
local function make(kind) return kinds[kind]({ [0] = "zero", "a", "b", "c", "d" }) end
local function show(list)
  local items = {}
  for index = -2, 16 do items[#items + 1] = tostring(rawget(list, index)) end
  return table.concat(items, " ")
end

local cases, wrong = 0, 0
for kind in pairs(kinds) do
  for first = -1, 6 do
    for last = first - 1, 6 do
      for to = -1, 7 do
        for _, is_same in ipairs({ true, false }) do
          local source, model = make(kind), make(kind)
          local target = is_same and source or make(kind)
          local taken = {}
          for index = first, last do taken[index] = source[index] end
          for index = first, last do model[to + index - first] = taken[index] end
          table.move(source, first, last, to, target)
          cases, wrong = cases + 1, wrong + (show(target) == show(model) and 0 or 1)
        end
      end
    end
  end
end
print(cases, wrong) --> 2376	0
print(table.unpack(make("inheriting"), 0, 7)) --> zero	a	b	c	d	nil	inherited	nil
