let total = 0;
for i in 0..n {
    if i % 3 == 0 { total += i * i % 7; } else { total += 1; }
}
print(`result=${total}`);
