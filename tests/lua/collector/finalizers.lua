local function drop(names)
  local objects = {}
  for i, name in ipairs(names) do objects[i] = setmetatable({}, { __gc = function() print("finalize " .. name) end }) end
end
drop({ "a", "b", "c" })
collectgarbage()
--> finalize c
--> finalize b
--> finalize a

local function mark_late()
  local meta = {}
  setmetatable({}, meta)
  meta.__gc = function() print("never marked") end
  local placeholder = { __gc = true }
  local object = setmetatable({}, placeholder)
  placeholder.__gc = function() print("looked up when it runs") end
end
mark_late()
collectgarbage() --> looked up when it runs

survivor = setmetatable({}, { __gc = function() print("when the state closes") end })
print("end of the script")
--> end of the script
--> when the state closes
