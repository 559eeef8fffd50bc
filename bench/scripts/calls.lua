local function fibonacci(k)
    if k < 2 then return k else return fibonacci(k - 1) + fibonacci(k - 2) end
end

local total = 0
for _ = 1, n do
    total = total + fibonacci(20)
end
print("result=" .. total)
