-- Renders a page with two engines: one walks a parsed template, one compiles it to Lua.
-- result: 2879676 337579
local ROUNDS = 250

local entities = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }
local function escape(value) return (tostring(value):gsub('[&<>"]', entities)) end

local function parse(template)
  local root = {}
  local stack = { root }
  for text, sigil, name in (template .. "{{!}}"):gmatch("(.-){{([#/!]?)([%w_.]*)}}") do
    local current = stack[#stack]
    table.insert(current, text)
    if sigil == "#" then
      local section = { section = name }
      table.insert(current, section)
      table.insert(stack, section)
    elseif sigil == "/" then
      table.remove(stack)
    elseif sigil == "" then
      table.insert(current, { variable = name })
    end
  end
  return root
end

local function lookup(context, path)
  for part in path:gmatch("[^.]+") do context = context and context[part] end
  return context
end

local function render(nodes, context, out)
  for _, node in ipairs(nodes) do
    if type(node) == "string" then
      out[#out + 1] = node
    elseif node.variable then
      out[#out + 1] = escape(lookup(context, node.variable))
    else
      local value = lookup(context, node.section)
      if type(value) == "table" then
        for _, item in ipairs(value) do render(node, setmetatable(item, { __index = context }), out) end
      elseif value then
        render(node, context, out)
      end
    end
  end
  return out
end

local function compile(template)
  local code = { "local _ENV, out = ..., {}" }
  for text, prints, body in (template .. "<%%>"):gmatch("(.-)<%%(=?)(.-)%%>") do
    code[#code + 1] = ("out[#out + 1] = %q"):format(text)
    code[#code + 1] = prints == "=" and "out[#out + 1] = escape(" .. body .. ")" or body
  end
  code[#code + 1] = "return table.concat(out)"
  local chunk = assert(load(table.concat(code, "\n"), "=template"))
  return function(data) return chunk(setmetatable({ escape = escape }, { __index = function(_, key) return data[key] or _G[key] end })) end
end

local list = parse([[<h1>{{shop.name}}</h1><ul>{{#items}}
  <li id="item-{{id}}">{{title}}: {{shop.currency}}{{price}}{{#sale}} <b>sale</b>{{/sale}}{{#tags}} <i>{{label}}</i>{{/tags}}</li>
{{/items}}</ul>]])
local grid = compile([[<table><% for i, item in ipairs(items) do %>
  <tr class="<%= i % 2 == 0 and "even" or "odd" %>"><td><%= item.title %></td><td><%= shop.currency .. item.price %></td></tr>
<% end %></table>]])

local bytes, checksum = 0, 0
for round = 1, ROUNDS do
  local data = { shop = { name = "Nuts & Bolts", currency = "$" }, items = {} }
  for id = 1, 80 do
    data.items[id] = { id = id, title = "Part <" .. id * round .. ">", price = id * 3, sale = id % 4 == 0, tags = { { label = "new" }, { label = '1/2"' } } }
  end
  local page = table.concat(render(list, data, {})) .. grid(data)
  bytes = bytes + #page
  for i = 1, #page, 97 do checksum = (checksum * 31 + page:byte(i)) % 1000003 end
end
return bytes .. " " .. checksum
