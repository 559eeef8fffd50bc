fn fibonacci(k) {
    if k < 2 { k } else { fibonacci(k - 1) + fibonacci(k - 2) }
}

let total = 0;
for i in 0..n {
    total += fibonacci(20);
}
print(`result=${total}`);
