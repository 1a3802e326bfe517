-- Runs generated programs, each in its own environment, and prints what they show.
local MAX_LINES = 150

local function escape(byte) return "\\" .. byte:byte() end

local function show(value)
  if type(value) == "string" then
    -- The sign of a NaN is the processor's choice.
    return '"' .. value:gsub("%-nan", "nan"):gsub("[^ -~]", escape) .. '"'
  elseif math.type(value) == "float" then
    return value ~= value and "nan" or ("%.17gf"):format(value)
  elseif type(value) == "table" then
    return ("{%s %s %s}"):format(show(rawget(value, 1)), show(rawget(value, "x")), show(rawget(value, "y")))
  elseif type(value) == "function" then
    return "function"
  end
  return tostring(value)
end

local function copy(t)
  local result = {}
  for key, value in pairs(t) do result[key] = value end
  return result
end

local function digest(hash, value)
  if math.type(value) == "integer" then return hash * 31 + value end
  if math.type(value) == "float" and value == value then return hash * 37 + string.unpack("i8", string.pack("d", value)) end
  local text = show(value)
  for i = 1, #text do hash = hash * 33 + text:byte(i) end
  return hash
end

-- The lines where only one of the two may have an instruction: see docs/compatibility.md.
local function is_idle(text)
  return text:find("%f[%a]end%f[%A]") or text:find("^%s*[:;]") or text:find("^%s*(%w+) = %(*%1%)*$")
end

local function line_hook(source, out)
  local texts, last = {}, nil
  for text in source:gmatch("[^\n]*") do texts[#texts + 1] = text end
  return function(_, line)
    if debug.getinfo(2, "S").source == "=program" and line ~= last and not is_idle(texts[line]) then
      last = line
      out("line", line)
    end
  end
end

local function run(label, hot, source, shows_lines)
  local env, lines, hash = copy(_G), 0, 0
  env.HOT, env.math = hot, copy(math)

  function env.out(...)
    local values = table.pack(...)
    lines = lines + 1
    if lines <= MAX_LINES then
      for i = 1, values.n do values[i] = show(values[i]) end
      print(table.concat(values, " "))
    else
      for i = 1, values.n do hash = digest(hash, values[i]) end
    end
  end
  function env.tame(value) return value ~= value and 0 or value end
  function env.cut(value) return type(value) == "string" and value:sub(-60) or value end
  function env.upto(limit, last) if last < limit then return last + 1 end end
  function env.yield_upto(limit) for i = 1, limit do coroutine.yield(i) end end

  print("#### " .. label)
  local chunk, problem = load(source, "=program", "t", env)
  if not chunk then return print("does not compile: " .. problem) end
  if shows_lines then debug.sethook(line_hook(source, env.out), "l") end
  local ok, result = pcall(chunk, 1, nil, "three")
  if shows_lines then debug.sethook() end
  print(ok and "finished" or "raised " .. show(result), lines, hash)
end
