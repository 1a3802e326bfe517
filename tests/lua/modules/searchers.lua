print(#package.searchers) --> 4
package.preload.early = function(...) return table.concat({ ... }, " ") end
print(require("early")) --> early :preload:	:preload:
print(package.searchers[1]("absent")) --> no field package.preload['absent']
print(package.searchers[2]("absent"))
--> no file './absent.lua'
--> 	no file './absent/init.lua'
print(package.searchers[3]("a.b")) --> no file './a/b.so'
print(package.searchers[4]("a.b")) --> no file './a.so'
print(select("#", package.searchers[4]("undotted"))) --> 0
package.searchers = {
  function() end,
  function(name) return "nothing called " .. name end,
  function(name) if name == "made" then return function(_, data) return data .. "!" end, "data" end end,
}
print(require("made")) --> data!	data
print(pcall(require, "other"))
--> false	module 'other' not found:
--> 	nothing called other
-- require holds the original tables, whatever these fields become.
package.loaded = {}
print(require("made")) --> data!
