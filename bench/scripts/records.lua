local items = {}
for i = 0, n - 1 do
    items[#items + 1] = { id = i, price = i % 100, quantity = i % 5 }
end
local total = 0
for _ = 1, 5 do
    for i = 1, n do
        items[i].quantity = items[i].quantity + 1
    end
    for _, item in ipairs(items) do
        total = total + item.price * item.quantity
    end
end
print("result=" .. total)
