let numbers = [];
for i in 0..1000 {
    numbers.push(i);
}
let total = 0;
for offset in 0..n {
    total += numbers.map(|v| v + offset).filter(|v| v % 2 == 0).reduce(|sum, v| sum + v, 0);
}
print(`result=${total}`);
