const spin = "function() while true do end end";

/** Scripts that try to outlast a limit. They may call `nothing`, `ready` and `call` from JS. */
export const endless = {
  "a loop": "while true do end",
  "a goto": "::again:: goto again",
  "tail calls": "local function f() return f() end f()",
  "a pcall loop": `while true do pcall(${spin}) end`,
  "a message handler": `xpcall(error, ${spin})`,
  coroutines: `while true do coroutine.resume(coroutine.create(${spin})) end`,
  __close: `local _ <close> = setmetatable({}, {__close = ${spin}}) error()`,
  __gc: `setmetatable({}, {__gc = ${spin}}) while true do local _ = {} end`,
  "an error's __tostring": `error(setmetatable({}, {__tostring = ${spin}}))`,
  "a hook": `debug.sethook(${spin}, "l")\nlocal _ = 1`,
  "removing hooks": "while true do debug.sethook() end",
  "a slow pattern": "local s = ('a'):rep(40) s:find(('a*'):rep(30) .. 'b')",
  "a slow plain search":
    "local s, p = ('a'):rep(4e6), ('a'):rep(2e6) .. 'b' while true do s:find(p, 1, true) end",
  gsub: "local s = ('a'):rep(1e6) while true do s:gsub('a-b', '') end",
  sort: "local t = {} for i = 1, 1e5 do t[i] = -i end while true do table.sort(t) end",
  move: "table.move({}, 1, math.maxinteger - 1, 2)",
  concat:
    "table.concat(setmetatable({}, {__index = function() return '' end}), '', 1, math.maxinteger)",
  "comparing strings":
    "local a, b = ('a'):rep(4e6), ('a'):rep(4e6) while true do local _ = a < b, a == b end",
  "a reader": "load(function() return ' ' end)",
  compiling: "local s = ('x = 1 '):rep(1e4) while true do load(s) end",
  collecting: "local t = {} for i = 1, 1e5 do t[i] = {} end while true do collectgarbage() end",
  "a huge string": "while true do local _ = ('x'):rep(4e8) end",
  "doubling a string": "while true do local s = 'x' for _ = 1, 28 do s = s .. s end end",
  "a huge chunk": "local s = ('x = 1 '):rep(1e6) while true do load(s) end",
  "a huge table": "while true do local t = {} for i = 1, 1e7 do t[i * 2 + 0.5] = i end end",
  "formatting floats": "while true do local _ = ('%.99f'):format(1e308) .. 1e-300 end",
  dates: "while true do os.date() end",
  tracebacks: "while true do debug.traceback() end",
  files: "while true do io.open('f', 'w'):close() end",
  "passing a table to JS":
    "local t = {} for i = 1, 1e4 do t[i] = {} end while true do nothing(t) end",
  printing: "while true do print() end",
  "calls to JS": "while true do pcall(nothing) end",
  "settled Promises": "while true do ready() end",
  "calls back from JS": "while true do pcall(call, math.random) end",
};
