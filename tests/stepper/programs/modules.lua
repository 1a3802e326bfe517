package.path, package.cpath = "./?.lua;lib/?.lua;./?/init.lua", "./?.so"
local greet = require "util.greet"
require "util.greet"
require "socket.core"
table.insert(package.searchers, function(name) return function() end, "mine" end)
require "made.up"
