local counts = {}
for i = 0, n - 1 do
    local key = "user-" .. i * 7919 % 50000
    counts[key] = (counts[key] or 0) + 1
end
local total = 0
for _, count in pairs(counts) do
    total = total + count * count
end
print("result=" .. total)
