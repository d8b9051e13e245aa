-- Declares a spec for each case: a name, a page, and its Markdown unless that is the same text.
local assert = require "luassert"
local busted = require "busted"
local markdown = require("spec.html.story").markdown

return function(cases)
  for _, case in ipairs(cases) do
    busted.it(case[1], function() assert.equal(case[3] or case[2], markdown(case[2])) end)
  end
end
