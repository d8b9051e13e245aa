-- One field of each item of a list. Items that lack it are left out.
return function(list, field)
  local values = {}
  for _, item in ipairs(list) do values[#values + 1] = item[field] end
  return values
end
