import { projectOf } from "../state/project.ts";
import type { Snapshot } from "./links.ts";

const project = projectOf({
  "main.lua": `-- rex has no "speak", yet he speaks.
-- Press Step to see how Lua finds it.

local Animal = {}
function Animal:speak()
  return self.name .. " says " .. self.sound
end

local Dog = setmetatable({ sound = "woof" }, { __index = Animal })
local rex = setmetatable({ name = "Rex" }, { __index = Dog })

print(rex:speak())
`,
});

/** What a first visit shows. */
export const welcome: Snapshot = { project, name: "Where is speak?", panel: "meta" };
