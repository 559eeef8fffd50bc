"""The forms that generated programs are made of.

Each form is Rhai with holes, which programs.py fills:

    <int>           an expression of that type; `any` picks a type
    <$int>          a variable of that type that may be written to
    <+int>          a new variable, visible from the next block or statement on; <+!int> is read-only
    <block>         some statements; <body> is a loop's, where `break` and `continue` may appear
    <[> and <]>     the start and end of a scope, which <fn[> opens for a closure
    <#>             a number that is the same throughout this use of the form, and nowhere else
    «a¦b»           either text

Arrays hold integers, and maps hold them under the keys a, b and c, so that most programs run to their end.
The forms steer clear of Rhai's bugs: `same(...)`, for one, keeps a captured variable away from `switch`.
"""

LITERALS = {
    "int": ["0", "1", "2", "3", "4", "7", "10", "(-1)", "(-3)", "0x1f", "0b101", "1_000"],
    "float": ["0.5", "1.0", "2.25", "(-1.5)", "0.1", "1e3", "3.0e-2"],
    "bool": ["true", "false"],
    "char": ["'a'", "'Z'", "'é'", "','", "'7'"],
    "string": ['"a"', '"b"', '"abc"', '"a,b,c"', '"Zoë "', '"x\\ty"', '#"r"w"#', '"日本語"', '"42"'],
    "array": ["[1, 2, 3]", "[5, -2, 5, 0]", "[9, 8, 7, 6, 5]"],
    "map": ["#{a: 1, b: 2, c: 3}", '#{"c": 0, b: -4, a: 9}'],
    "record": ['#{id: 1, name: "ann", list: [1, 2], inner: #{a: 1, b: 2, c: 3}, grid: [[1, 2], [3, 4]]}'],
    "blob": ["blob(3, 65)", '"héllo".to_blob()'],
    "range": ["(0..3)", "(1..=2)", "(1..4)"],
    "Fn": ['Fn("twice")', "twice", 'Fn("abs")', 'Fn("add").curry(5)', "(|n| n + 1)"],
}

EXPRESSIONS = {
    "int": [
        "(<int> «+¦-¦*¦&¦|¦^» <int>)",
        "(<int> «+¦-¦*» <int> «+¦-¦*¦&¦|» <int>)",
        "(<int> «/¦%» «3¦7¦-2»)",
        "(<int> / (<int> | 1))",
        "((<int> % 5) «**¦<<¦>>» «0¦1¦3»)",
        "(<int> + 2 << 1 * <int>)",
        "(- <int>)",
        "<int>.«abs¦sign»()",
        "«min¦max»(<int>, <int>)",
        "<float>.«floor¦round¦ceiling»().to_int()",
        "<char>.to_int()",
        "<string>.«len¦bytes¦len()»",
        "<string>.index_of(<char>)",
        "<array>.len",
        "<array>.index_of(<int>)",
        "(<array> + [1])[«0¦-1»]",
        "(<array>.get(«0¦1¦4») ?? <int>)",
        "(<$array>.«pop¦shift»() ?? 0)",
        "<array>.«reduce¦reduce_rev»(<fn[>|<+!int>, <+!int>| <int> % 99<]>, <int>)",
        "<array>.reduce(|sum| sum + this, 0)",
        "(<array>.find(<fn[>|<+!int>| <bool><]>) ?? -1)",
        "(<map>.«a¦b¦c» ?? 0)",
        '(<map>[«"a"¦"z"»] ?? <int>)',
        "<map>.len()",
        "<record>.«id¦list.len¦inner.b¦grid[1][0]¦name.len»",
        "(<record>.«absent?.a¦inner?.a¦absent?.a.b» ?? 4)",
        "<blob>.«len¦get(1)¦parse_le_int(0, 2)»",
        "<range>.«start¦end»",
        "<$int>[«0..3¦1..=4»]",
        "<Fn>.call(<int>)",
        "call(<Fn>, same(<int>))",
        "twice(<int>)",
        "add(<int>, <int>)",
        "fib(<int> % 7)",
        "first_over(<array>, <int>)",
        "generated(<int>, <string>)",
        "<$int>.bump(<int>)",
        "<$array>.total()",
        "util::triple(<int>)",
        "(«LIMIT¦global::LIMIT¦util::BASE¦util::inner::DEPTH¦limit()» + 0)",
        "(if <bool> { <int> } else { <int> })",
        "(if <bool> { <int> } else if <bool> { <int> } else { <int> })",
        "({<[> let <+int> = 2; <statement> same(<int>) <]>})",
        "(switch same(<int>) { 0 => <int>, 1 | 2 => <int>, 3..10 => <int>, _ => <int> })",
        '(switch same(<string>) { "a" if <bool> => <int>, "a" | "b" => <int>, _ => 0 })',
        "(switch same(<any>) { 1 => 1, true => 2, [1, 2, 3] => 3, 'a' => 4, \"a\" => 5, () => 6, _ => 7 })",
        "((<[>for <+!int> in <range> { if <bool> { break <int>; } }<]>) ?? 0)",
        "(loop { break <int>; })",
    ],
    "float": [
        "(<float> «+¦-¦*» <float>)",
        "(<float> «+¦-¦*» <int>)",
        "(<int> «+¦*» <float>)",
        "(<float> «/¦%» «2.0¦3¦0.7»)",
        "(- <float>)",
        "<int>.to_float()",
        "<float>.«abs().sqrt¦sin¦floor¦fraction¦atan»()",
        "«min¦max»(<float>, <int>)",
    ],
    "bool": [
        "(<int> «==¦!=¦<¦<=¦>¦>=» <int>)",
        "(<float> «==¦<¦>=» <int>)",
        "(<string> «==¦!=¦<» <string>)",
        "(<char> «==¦>» <string>)",
        "(<array> «==¦!=» <array>)",
        "(<map> == <map>)",
        "(<int> «==¦!=¦<» <string>)",
        "(<bool> «&&¦||¦&¦|¦^¦==» <bool>)",
        "(<bool> || <bool> && <int> + 1 > <int>)",
        "(!<bool>)",
        "(<int> «in¦!in» <array>)",
        "(<int> in <range>)",
        "(<string> in <map>)",
        "(<char> in <string>)",
        "<int>.«is_odd¦is_even()¦is_zero¦get_bit(1)»",
        "<$int>[«0¦2¦-1»]",
        "<string>.«contains¦starts_with¦ends_with»(<string>)",
        "<array>.«some¦all»(<fn[>|<+!int>| <bool><]>)",
        "<array>.is_empty",
        'is_def_var(«"v1"¦"v3"¦"v9"¦"LIMIT"»)',
        'is_def_fn("add", «1¦2»)',
    ],
    "char": ['(<string> + "q")[«0¦-1»]', "<char>.«to_upper¦to_lower»()", "max(<char>, <char>)"],
    "string": [
        "(<string> + <any>)",
        "(<int> + <string>)",
        "(<char> + <char>)",
        "(<string> + 'q' - <char>)",
        "`${<any>} and ${<any>}`",
        "`<${ <[>let <+int> = same(1); <int><]> }>`",
        "<string>.«to_upper¦to_lower»()",
        "<string>.sub_string(<int>, <int>)",
        "<string>.sub_string(<range>)",
        '(<string> + "wxyz")[<range>]',
        "<string>.split(<char>)[0]",
        "<record>.name",
        "<array>.reduce(|text, n| «text + n + ','¦`${text}${n}`», <string>)",
        "<int>.«to_hex¦to_binary»()",
        "<any>.«to_string¦to_debug¦type_of¦kind»()",
        "<map>.to_json()",
        "<blob>.as_string()",
        "(if <bool> { <string> } else { <string> })",
    ],
    "array": [
        "[<int>, <int>]",
        "[<int>, <int>, <int>,]",
        "(<array> + <array>)",
        "<array>.map(<fn[>|<+!int>| <int><]>)",
        "<array>.map(<fn[>|<+int>, <+!int>| { <statement> <int> }<]>)",
        "<array>.map(|| this + 1)",
        '<array>.map(«twice¦"twice"¦util::halve»)',
        "<array>.filter(<fn[>|<+!int>| <bool><]>)",
        "<array>.zip(<array>, <fn[>|<+!int>, <+!int>| <int><]>)",
        "<array>.extract(<int>)",
        "<$array>.«order()¦order_desc()¦drain(1, 2)¦split(2)¦drain(|n| n > 4)»",
        "<map>.values()",
        "<record>.«list¦grid[0]»",
        "<blob>.to_array()",
        "<array>.reduce(|list, n| «list + [n]¦{ list.push(n); list }», <array>)",
        "<string>.to_chars().map(|c| c.to_int())",
        "grown(<array>, <int>)",
    ],
    "map": [
        "#{a: <int>, c: <int>, b: <int>}",
        "(<map> + #{«a¦d»: <int>})",
        "<map>.map(<fn[>|<+!string>, <+!int>| <int><]>)",
        "parse_json(<map>.to_json())",
        "<record>.inner",
    ],
    "record": [
        "#{id: <int>, name: <string>, list: [1] + <array>, inner: <map>, grid: [[<int>, 2], [3, <int>]]}"
    ],
    "blob": ["<string>.to_blob()", "(<blob> + <blob>)", "<blob>.extract(<int>)", "blob(<int> % 9, <int>)"],
    "range": ["((<int> & 1)«..¦..=»(<int> & 3) + 2)", "range(0, <int> & 3)"],
    "Fn": [
        "(<fn[>|<+int>| <int><]>)",
        "(<fn[>|<+int>| { <block> <int> }<]>)",
        "(<fn[>|<+int>| { if <bool> { return <int>; } <int> }<]>)",
        "(<fn[>|<+int>, <+int>| <int><]>).curry(<int>)",
        "counter(<int>)",
        "util::adder(<int>)",
    ],
}

STATEMENTS = [
    *(f"let <+{kind}> = <{kind}>;" for kind in [*LITERALS, "int", "int", "string", "array"]),
    *(f"<${kind}> = <{kind}>;" for kind in LITERALS),
    *["print(<any>);"] * 6,
    "debug(<any>);",
    "const <+!int> = <int>;",
    "<$int> «+=¦-=¦*=¦&=¦|=¦^=» <int>;",
    "<$int> «/=¦%=¦>>=¦<<=» «1¦3»;",
    "<$int>[«0¦3»] = <bool>;",
    "<$int>[1..4] = <int> & 7;",
    "<$int>.bump(<int>);",
    "<$int>.call(|n| this += n, <int>);",
    "<$float> «+=¦*=¦-=» <float>;",
    "<$bool> «&=¦|=» <bool>;",
    "<$string> += <any>;",
    "{ let text = <string> + 'q'; text -= <string>; print(text); }",
    "<$string>.«trim()¦make_upper()¦truncate(4)¦crop(1)¦pad(5, '.')¦pop()¦set(0, 'ü')»;",
    "<$string>.replace(<char>, «'-'¦`<>`¦#\"\"#»);",
    "<$string>.append(<any>);",
    "<$array>.push(<int>);",
    "<$array> += <int>;",
    "{ let list = <array>; list = list + <array>; print(list); }",
    "{ let text = <string>; text = text + <any> + text + <any>; print(text); }",
    "<$array> += <array>;",
    "<$array>.insert(<int>, <int>);",
    "<$array>.«sort()¦reverse()¦dedup()¦truncate(3)¦chop(4)¦remove(1)¦pad(4, 0)¦sort(|a, b| b - a)»;",
    "<$array>.splice(<range>, <array>);",
    "<$array>.retain(<fn[>|<+!int>| <bool><]>);",
    "<$array>.«map¦filter¦some»(|| { this += 1; this > 3 });",
    "<$array>.for_each(<fn[>|<+!int>| this += <int><]>);",
    "{ let item = <int>; try { <$array>[«0¦-1»] «=¦+=¦*=» item; } catch (error) { print(error); } }",
    "<$map>.«a¦b¦c» «=¦+=» <int>;",
    "<$map>[«`a`¦`é`¦`k${<int>}`»] = <int>;",
    "<$map>.«mixin¦fill_with»(<map>);",
    "<$map> += <map>;",
    "<$record>.«id¦inner.a¦list[0]¦grid[1][-1]» «=¦+=¦-=» <int>;",
    "<$record>.grid[<int> & 1][<int> & 1] += <int>;",
    "<$record>.«list¦grid[0]».push(<int>);",
    "<$record>.«id¦grid[0][1]».bump(<int>);",
    "<$record>.name += <string>;",
    "<$record>.name.make_upper();",
    "push(<$record>.list, <int>);",
    "<$blob>.«push¦append»(<int>);",
    "<$blob> += <string>;",
    "{ let object = #{n: <int>, add: |by| { this.n += by; this.n }}; print(object.add(<int>) + object.n); }",
    "{ let cursor = <int>; advance!(<int>); print(cursor); }",
    "{ let tagged = «<int>¦<float>¦<array>¦<range>»; tagged.tag = <int> % 9; let copy = tagged; print(copy.tag); }",
    "{ let moved = <any>; print([take(moved), moved]); }",
    '{ let seen = <int>; eval("seen += 1; let made = seen * 2;"); print([seen, eval("made")]); }',
    '{ import "inner" as local; print(local::DEPTH + <int>); }',
    "{ <block> }",
    "if <bool> { <block> }",
    "if <bool> { <block> } else { <block> }",
    "if <bool> { <block> } else if <bool> { <block> } else { <block> }",
    "switch <int> & 3 { 0 => { <block> } 1 | 2 if <bool> => { <block> } _ => print(<any>) }",
    "<[>for <+!int> in <range> { <body> }<]>",
    "<[>for <+int> in <array>.extract(0, 4) { <body> }<]>",
    "<[>for (<+!char>, <+!int>) in <string>.sub_string(0, 3) { <body> }<]>",
    "<[>for <+!string> in <map>.keys() { <body> }<]>",
    "<[>for <+!int> in range(6, 0, -2) { <body> }<]>",
    "<[>for <+!float> in range(0.0, 1.0, 0.4) { <body> }<]>",
    "<[>for <+!bool> in <int>.bits(0, 2) { <body> }<]>",
    "let turn<#> = 0; while turn<#> < 3 { turn<#> += 1; <body> }",
    "let turn<#> = 0; loop { turn<#> += 1; if turn<#> > 2 { break; } <body> }",
    "let turn<#> = 0; do { turn<#> += 1; print(turn<#>); } «while turn<#> < 2¦until turn<#> == 2»;",
    "let turn<#> = 0; do { turn<#> += 1; if turn<#> > 2 { break; } <body> } «while true¦until false»;",
    "try { <block> if <bool> { throw <any>; } <block> } catch (error) { print(error); <block> }",
    "try { risky(<int>); <block> } catch { <block> }",
    "try { try { throw <any>; } catch { <block> throw; } } catch (error) { print(error); }",
    "try { print(<mistake>); } catch (error) { print(error); }",
]

# What follows a statement that writes to a variable, so that no loop doubles a value without end.
TRIMS = {
    **dict.fromkeys(["string", "array", "blob"], " <same>.truncate(40);"),
    "record": " <same>.name.truncate(40); <same>.list.truncate(40);",
}

LOOP_STATEMENTS = ["if <bool> { break; }", "if <bool> { continue; }"]

MISTAKES = [
    "<any> «+¦-¦*¦&» <any>",
    "<any>.absent",
    "<any>.absent(<any>)",
    "absent(<any>)",
    "absent + <int>",
    "<$array>[<int> + 9]",
    "<$string>[<int> + 9]",
    "<$map>.absent.deeper",
    "<$int>.len()",
    "twice(<any>)",
    "if same(<int>) { same(1) }",
    "<Fn>.call(<any>)",
    "<array>.map(|n| n.absent())",
    "9223372036854775807 + <$int>",
    "parse_int(<string>)",
    "util::absent(<int>)",
    "util::fail(<any>)",
]

PRELUDE = """\
import "util" as util;
const LIMIT = 6;
fn limit() { global::LIMIT }
fn same(value) { value }
fn twice(n) { n * 2 }
fn add(a, b) { return a + b; }
fn fib(n) { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }
fn first_over(list, most) { for n in list { if n > most { return n; } } -1 }
fn grown(list, n) { list = list + n; list }
fn bump(by) { this += by; this }
fn total() { let sum = 0; for n in this { sum += n; } sum }
fn counter(count) { |by| { count += by; count } }
fn advance(step) { cursor += step; }
fn risky(n) { if n.is_odd { throw #{code: n}; } }
fn int.kind() { "whole" }
fn string.kind() { "text" }
fn kind() { "other" }
"""

MODULES = {
    "util.rhai": """\
import "inner" as inner;
export const BASE = 10;
export let halve = |n| n / 2;
fn triple(n) { hidden(n) + n }
private fn hidden(n) { n * inner::DEPTH }
fn adder(n) { |m| n + m }
fn fail(value) { throw value; }
""",
    "inner.rhai": "export const DEPTH = 2;\n",
}
