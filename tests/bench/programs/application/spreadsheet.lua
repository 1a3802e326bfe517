-- Cells that recompute lazily through __index, and a query builder over their values.
-- result: 25102422.812 69518
local ROUNDS = 130

local function Sheet()
  local formulas, values, dependents, reading = {}, {}, {}, {}
  local function invalidate(name)
    if values[name] == nil then return end
    values[name] = nil
    for dependent in pairs(dependents[name] or {}) do invalidate(dependent) end
  end
  return setmetatable({}, {
    __newindex = function(_, name, formula)
      formulas[name] = formula
      invalidate(name)
    end,
    __index = function(sheet, name)
      local reader = reading[#reading]
      if reader then
        dependents[name] = dependents[name] or {}
        dependents[name][reader] = true
      end
      if values[name] == nil then
        local formula = formulas[name]
        reading[#reading + 1] = name
        values[name] = type(formula) == "function" and formula(sheet) or formula
        reading[#reading] = nil
      end
      return values[name]
    end,
  })
end

local Query = {}
Query.__index = Query
Query.__len = function(self) return #self.rows end
local function from(rows) return setmetatable({ rows = rows }, Query) end

function Query:where(field, test)
  local rows = {}
  for _, row in ipairs(self.rows) do
    if test(row[field]) then table.insert(rows, row) end
  end
  return from(rows)
end

function Query:sum(field)
  local total = 0
  for _, row in ipairs(self.rows) do total = total + row[field] end
  return total
end

local ROWS = 200
local sheet = Sheet()
sheet.E0 = 0
for row = 1, ROWS do
  local a, b, c, d, above = "A" .. row, "B" .. row, "C" .. row, "D" .. row, "E" .. row - 1
  sheet[a], sheet[b] = row % 13 + 1, row % 7 * 2.5
  sheet[c] = function(s) return s[a] * s[b] end
  sheet[d] = function(s) return s[c] > 40 and s[c] * (1 - s.discount) or s[c] end
  sheet["E" .. row] = function(s) return s[d] + (row % 20 == 1 and 0 or s[above]) end
end

local total, large = 0, 0
for round = 1, ROUNDS do
  for edit = 1, 5 do
    sheet.discount = edit / 16
    sheet["A" .. (round * edit) % ROWS + 1] = round % 9
    local rows = {}
    for row = 1, ROWS do rows[row] = { net = sheet["D" .. row], running = sheet["E" .. row] } end
    local query = from(rows):where("net", function(net) return net > 20 end)
    total, large = total + query:sum("running"), large + #query
  end
end
return string.format("%.3f %d", total, large)
