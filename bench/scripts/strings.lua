local parts = {}
for i = 0, n - 1 do
    parts[#parts + 1] = "item " .. i .. ","
end
print("result=" .. #table.concat(parts))
