local function map(array, f)
    local result = {}
    for i = 1, #array do result[i] = f(array[i]) end
    return result
end

local function filter(array, f)
    local result = {}
    for i = 1, #array do
        if f(array[i]) then result[#result + 1] = array[i] end
    end
    return result
end

local function reduce(array, f, result)
    for i = 1, #array do result = f(result, array[i]) end
    return result
end

local numbers = {}
for i = 0, 999 do numbers[i + 1] = i end
local total = 0
for offset = 0, n - 1 do
    local shifted = map(numbers, function(v) return v + offset end)
    local even = filter(shifted, function(v) return v % 2 == 0 end)
    total = total + reduce(even, function(sum, v) return sum + v end, 0)
end
print("result=" .. total)
