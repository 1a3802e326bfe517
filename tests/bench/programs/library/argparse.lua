-- result: 587070
local ROUNDS = 660
local argparse = require("argparse")

local function build()
  local parser = argparse("parcel", "Builds and publishes parcels."):command_target("command")
  parser:flag("-v --verbose", "Say more."):count("*")
  parser:option("-c --config", "The settings file.", "parcel.toml")
  parser:mutex(parser:flag("--color", "Always use colour."), parser:flag("--plain", "Never use colour."))
  local make = parser:command("make m", "Build the given targets.")
  make:argument("targets", "What to build."):args("+")
  make:option("-j --jobs", "How many jobs run at once.", "1"):convert(tonumber)
  make:option("-D --define", "Set a variable."):args(2):count("*")
  local publish = parser:command("publish", "Upload a parcel.")
  publish:argument("file", "The parcel.")
  publish:option("--channel", "Where it goes."):choices({ "stable", "beta" })
  return parser
end

local total = 0
for round = 1, ROUNDS do
  local parser = build()
  local made = parser:parse({ "-vv", "--plain", "make", "app", "docs", "-j", tostring(round), "-D", "mode", "fast" })
  local published = parser:parse({ "--config=other.toml", "publish", "app.zip", "--channel", "beta" })
  local _, message = parser:pparse({ "publish", "app.zip", "--chanel", "beta" })
  total = total + made.verbose + made.jobs + #made.targets + #published.config + #message + #parser:get_help()
end
return tostring(total)
