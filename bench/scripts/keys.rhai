let counts = #{};
for i in 0..n {
    let key = `user-${i * 7919 % 50000}`;
    counts[key] = (counts[key] ?? 0) + 1;
}
let total = 0;
for count in counts.values() {
    total += count * count;
}
print(`result=${total}`);
