let text = "";
for i in 0..n {
    text += `item ${i},`;
}
print(`result=${text.len()}`);
