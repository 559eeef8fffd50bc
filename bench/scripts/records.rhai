let items = [];
for i in 0..n {
    items.push(#{ id: i, price: i % 100, quantity: i % 5 });
}
let total = 0;
for pass in 0..5 {
    for i in 0..n {
        items[i].quantity += 1;
    }
    for item in items {
        total += item.price * item.quantity;
    }
}
print(`result=${total}`);
