local total = 0
for i = 0, n - 1 do
    if i % 3 == 0 then total = total + i * i % 7 else total = total + 1 end
end
print("result=" .. total)
