-- A small language: tokenizer, precedence parser and tree-walking evaluator.
-- result: 1683504
local ROUNDS = 54

local PROGRAM = [[
  fn gcd(a, b) { while b > 0 { let t = b; b = a % b; a = t; } return a; }
  fn fib(n) { if n < 2 { return n; } return fib(n - 1) + fib(n - 2); }
  fn steps(n) {
    let count = 0;
    while n > 1 { if n % 2 == 0 { n = n / 2; } else { n = 3 * n + 1; } count = count + 1; }
    return count;
  }
]]
local MAIN = "let total = fib(12); let i = 1; while i < 50 { total = total + gcd(i * 12, 180) * steps(i); i = i + 1; } return total;"

local keywords = { fn = true, let = true, ["if"] = true, ["else"] = true, ["while"] = true, ["return"] = true }

local function tokenize(source)
  local tokens, i = {}, 1
  while i <= #source do
    local c = source:sub(i, i)
    local text = c
    if c:match("%d") then
      text = source:match("%d+", i)
      table.insert(tokens, { type = "number", value = tonumber(text) })
    elseif c:match("[%a_]") then
      text = source:match("[%w_]+", i)
      table.insert(tokens, { type = keywords[text] and text or "name", value = text })
    elseif c ~= " " and c ~= "\n" then
      if source:sub(i, i + 1) == "==" then text = "==" end
      table.insert(tokens, { type = text })
    end
    i = i + #text
  end
  table.insert(tokens, { type = "eof" })
  return tokens
end

local Parser = {}
Parser.__index = Parser
local precedence = { ["=="] = 1, ["<"] = 1, [">"] = 1, ["+"] = 2, ["-"] = 2, ["*"] = 3, ["/"] = 3, ["%"] = 3 }

function Parser:peek(offset) return self.tokens[self.position + (offset or 0)].type end

function Parser:accept(kind)
  if self:peek() ~= kind then return nil end
  self.position = self.position + 1
  return self.tokens[self.position - 1]
end

function Parser:expect(kind) return self:accept(kind) or error("expected " .. kind) end

function Parser:list()
  local items = {}
  while not self:accept(")") do
    items[#items + 1] = self:expression(0)
    self:accept(",")
  end
  return items
end

function Parser:primary()
  local number = self:accept("number")
  if number then return { kind = "Number", value = number.value } end
  local name = self:expect("name").value
  if self:accept("(") then return { kind = "Call", name = name, arguments = self:list() } end
  return { kind = "Name", name = name }
end

function Parser:expression(limit)
  local left = self:primary()
  while (precedence[self:peek()] or 0) > limit do
    local operator = self:accept(self:peek()).type
    left = { kind = "Binary", operator = operator, left = left, right = self:expression(precedence[operator]) }
  end
  return left
end

function Parser:block(closer)
  if not closer then self:expect("{") end
  local body = { kind = "Block" }
  while not self:accept(closer or "}") do body[#body + 1] = self:statement() end
  return body
end

function Parser:statement()
  if self:accept("fn") then
    local head = self:primary()
    return { kind = "Function", name = head.name, parameters = head.arguments, body = self:block() }
  elseif self:accept("while") then
    return { kind = "While", test = self:expression(0), body = self:block() }
  elseif self:accept("if") then
    return { kind = "If", test = self:expression(0), body = self:block(), otherwise = self:accept("else") and self:block() }
  end
  local node = { kind = self:accept("return") and "Return" or self:accept("let") and "Let" or "Assign" }
  if node.kind ~= "Return" then
    node.name = self:expect("name").value
    self:expect("=")
  end
  node.value = self:expression(0)
  self:expect(";")
  return node
end

local visitors = {}
local function evaluate(node, scope) return visitors[node.kind](node, scope) end

local function owner(scope, name)
  while scope.variables[name] == nil do scope = scope.parent end
  return scope.variables
end

function visitors.Number(node) return node.value end
function visitors.Name(node, scope) return owner(scope, node.name)[node.name] end
function visitors.Return(node, scope) return evaluate(node.value, scope) end
function visitors.Let(node, scope) scope.variables[node.name] = evaluate(node.value, scope) end
function visitors.Assign(node, scope) owner(scope, node.name)[node.name] = evaluate(node.value, scope) end
function visitors.Function(node, scope) scope.variables[node.name] = { node = node, scope = scope } end

function visitors.Binary(node, scope)
  local a, b, operator = evaluate(node.left, scope), evaluate(node.right, scope), node.operator
  if operator == "+" then return a + b
  elseif operator == "-" then return a - b
  elseif operator == "*" then return a * b
  elseif operator == "/" then return a // b
  elseif operator == "%" then return a % b
  elseif operator == "<" then return a < b
  elseif operator == ">" then return a > b
  else return a == b end
end

function visitors.Call(node, scope)
  local callee = owner(scope, node.name)[node.name]
  local frame = { variables = {}, parent = callee.scope }
  for i, parameter in ipairs(callee.node.parameters) do
    frame.variables[parameter.name] = evaluate(node.arguments[i], scope)
  end
  return evaluate(callee.node.body, frame)
end

function visitors.Block(node, scope)
  for _, statement in ipairs(node) do
    local result = evaluate(statement, scope)
    if result ~= nil then return result end
  end
end

function visitors.If(node, scope)
  if evaluate(node.test, scope) then return evaluate(node.body, scope) end
  if node.otherwise then return evaluate(node.otherwise, scope) end
end

function visitors.While(node, scope)
  while evaluate(node.test, scope) do
    local result = evaluate(node.body, scope)
    if result ~= nil then return result end
  end
end

local total = 0
for _ = 1, ROUNDS do
  local parser = setmetatable({ tokens = tokenize(PROGRAM:rep(10) .. MAIN), position = 1 }, Parser)
  total = total + evaluate(parser:block("eof"), { variables = {} })
end
return tostring(total)
