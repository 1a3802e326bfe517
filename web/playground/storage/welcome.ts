import { projectOf } from "../state/project.ts";
import type { Snapshot } from "./links.ts";

const project = projectOf({
  "main.lua": `-- rex has no "speak", yet he speaks.
-- Press Step to see how Lua finds it.

local Animal = {}
function Animal:speak()
  return self.name .. " says " .. self.sound
end

local Dog = { sound = "woof" }
setmetatable(Dog, { __index = Animal })

local rex = { name = "Rex" }
setmetatable(rex, { __index = Dog })

print(rex:speak())
`,
});

/** What a first visit shows. */
export const welcome: Snapshot = { project, name: "Where is speak?", panel: "meta" };
