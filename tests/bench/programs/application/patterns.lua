-- Reads a web server's log with match, gmatch, find and gsub.
-- result: 165093600 2728 12400 96410 9300 860963 5332
local ROUNDS = 31

local paths = { "/index.html", "/api/v2/users/%d", "/img/photo%%20%d.png", "/search?q=lua+tables&page=%d", "/a/../b/%d.css" }
local agents = { "Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0", "curl/8.5.0", "Crawler/2.1 (compatible; bot)" }
local lines = {}
for i = 1, 1200 do
  lines[i] = ('10.%d.%d.%d - - [%02d/Mar/2024:%02d:%02d:07 +0000] "%s %s HTTP/1.1" %d %d "%s"  '):format(
    i % 4, i * 7 % 256, i * 13 % 256, i % 28 + 1, i % 24, i % 60, i % 5 == 0 and "POST" or "GET",
    paths[i % 7 % #paths + 1]:format(i), i % 11 == 0 and 404 or 200, i * 131 % 9000, agents[i % #agents + 1])
end
local log = table.concat(lines, "\n")

local function trim(s) return s:match("^%s*(.-)%s*$") end

local function unescape(s)
  s = s:gsub("%+", " ")
  return (s:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

local stats = { bytes = 0, missing = 0, bots = 0, parameters = 0, night = 0, length = 0 }
local extensions = {}
for _ = 1, ROUNDS do
  for line in log:gmatch("[^\n]+") do
    local address, time, method, target, status, size, agent =
      trim(line):match('^([%d.]+) %- %- (%b[]) "(%u+) (%S+) [^"]*" (%d+) (%d+) "(.*)"$')
    stats.bytes = stats.bytes + tonumber(size)
    if status == "404" and method == "GET" then stats.missing = stats.missing + 1 end
    if agent:lower():find("bot", 1, true) then stats.bots = stats.bots + 1 end
    if tonumber(time:match(":(%d%d):")) < 6 then stats.night = stats.night + 1 end
    local path, query = target:match("^([^?]*)%??(.*)")
    for key, value in query:gmatch("([^&=]+)=([^&]*)") do
      stats.parameters = stats.parameters + #key + #unescape(value)
    end
    local extension = path:match("%.(%w+)$") or "none"
    extensions[extension] = (extensions[extension] or 0) + 1
    local route = unescape(path):gsub("/[^/]+/%.%./", "/"):gsub("%f[%d]%d+", ":id")
    stats.length = stats.length + #route + #address:gsub("%d+$", "x")
  end
end
return table.concat({ stats.bytes, stats.missing, stats.bots, stats.parameters, stats.night, stats.length, extensions.png }, " ")
