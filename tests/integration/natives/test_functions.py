"""The functions for times, lists, regular expressions, hashes and URLs, and the patterns that choose."""

import base64
import hashlib
import hmac
import json
import random
import re
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest

from support import response

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
VALUES = [
    ('parse_time("2030-01-01T01:00:00+01:00")', "1893456000000"),
    ('parse_time("2030-01-01t00:00:00.123999z")', "1893456000123"),
    ('parse_time("1969-12-31 23:59:59.5-00:00")', "-500"),
    ('parse_time("2016-12-31T23:59:60Z")', "1483228800000"),
    ('parse_time("Sunday, 06-Nov-94 08:49:37 GMT")', "784111777000"),
    ('parse_time("Sun Nov  6 08:49:37 1994")', "784111777000"),
    ('parse_time("02/01/1970 1:00 PM", "%d/%m/%Y %I:%M %p")', "133200000"),
    ('parse_time("1970-033 +0100", "%Y-%j %z")', "2761200000"),
    ('parse_time("86400.25", "%s.%f")', "86400250"),
    ("format_time(-1)", '"1969-12-31T23:59:59.999Z"'),
    (
        'format_time(86400250, "%s.%f %Z %z %:z %-d %a %B 100%%")',
        '"86400.250000 UTC +0000 +00:00 2 Fri January 100%"',
    ),
    ('[1, "a", 2.5, true].join(", ")', '"1, a, 2.5, true"'),
    ("join([], '-')", '""'),
    ("{ let a = [3, 1.5, 2]; [sorted(a), a] }", "[[1.5, 2, 3], [3, 1.5, 2]]"),
    ('["b", "B", "a"].sorted()', '["B", "a", "b"]'),
    ('captures_all("a1 b", "([a-z])([0-9])?")', '[["a1", "a", "1"], ["b", "b", ()]]'),
    ('captures_all("abc", "x")', "[]"),
    ('replace_regex("a1 b", "(?<l>[a-z])([0-9])?", "$2${l}$$")', '"1a$ b$"'),
    ('replace_regex("éé", "", "<long text>")', '"<long text>é<long text>é<long text>"'),
    ('decode(base64_decode("gOk="), "ISO-8859-1")', '"€é"'),
    ('decode(base64_decode("//5hAA=="), "utf-16")', '"a"'),
    (
        'parse_url("HTTPS://me@Shop.test/a%20b?x=1+2%26&y&x=%C3%A9#top")',
        '#{ scheme: "https", host: "shop.test", port: 443, path: "/a%20b", query: #{ x: ["1 2&", "é"], y: "" }, fragment: "top" }',
    ),
    (
        'parse_url("/in?next=http://a.test/")',
        '#{ scheme: (), host: (), port: (), path: "/in", query: #{ next: "http://a.test/" }, fragment: "" }',
    ),
    ('{ let url = parse_url("app://done?code=1"); [url.scheme, url.host, url.port] }', '["app", "done", ()]'),
    ('parse_url("file:///etc/a").values()', '["", (), "/etc/a", (), #{}, "file"]'),
    (
        'parse_url("com.shop.app:/done?code=1").values()',
        '["", (), "/done", (), #{ code: "1" }, "com.shop.app"]',
    ),
    ('parse_url("app://?code=1").values()', '["", (), "", (), #{ code: "1" }, "app"]'),
    ('parse_url("?page=2#top").values()', '["top", (), "", (), #{ page: "2" }, ()]'),
    ('parse_url("//cdn.test/a").values()', '["", "cdn.test", "/a", (), #{}, ()]'),
    ('parse_url("postgres://[::1]:5432/shop").port', "5432"),
]


@pytest.mark.parametrize("zone", ["UTC", "NPT-5:45", "right/Europe/Berlin"])
def test_the_functions_give_these_values_in_any_zone_and_locale(project, zone):
    project.env |= {"TZ": zone, "LC_ALL": "de_DE.UTF-8"}
    project.passes("\n".join(f"assert_eq({actual}, {expected});" for actual, expected in VALUES))


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('parse_time("2030-02-30T00:00:00Z")', "neither RFC 3339"),
        ('parse_time("2030-01-01T00:00:00")', "one with no offset, give a format"),
        ('parse_time("30-01-01T00:00:00Z")', "neither RFC 3339"),
        ('parse_time("2030-01-01T00:00:00Z and more")', "neither RFC 3339"),
        ('parse_time("Sun, 06 Nov 1994 08:49:37 EST")', "neither RFC 3339"),
        ('parse_time("31/04/2030", "%d/%m/%Y")', "not a real date in the format `%d/%m/%Y`"),
        ('format_time(0, "%Q")', "`%Q` is not a directive"),
        ("format_time(1893456000000000)", "outside the years 0 to 9999"),
        ('sorted([1, "a"])', "sorted cannot compare"),
        ('replace_regex("a", "a", "$5")', "invalid replacement `$5`"),
        ('hmac("key", "sha256", "data")', "first argument of hmac names the hash"),
        ('decode(blob(1), "latin-99")', "unknown charset `latin-99`"),
        ('parse_url("shop.test/a")', "begins with neither a scheme"),
        ('parse_url("localhost:8080/a")', "begins with neither a scheme"),
        ("assert_matches(1, one_of([]))", "at least one pattern"),
        ('assert_throws(|| assert_status(get("/").send(), ["200"]))', "an array of integers"),
    ],
)
def test_bad_input_is_refused(project, script, message):
    assert message in project.fails(script + ";")


def test_times_agree_with_python(project):
    chance = random.Random(2)
    rows = []
    for _ in range(2000):
        milliseconds = chance.randrange(-30_000_000_000_000, 253_000_000_000_000)
        moment = EPOCH + timedelta(milliseconds=milliseconds)
        local = moment.astimezone(timezone(timedelta(minutes=chance.randrange(-1439, 1440))))
        texts = [local.isoformat(), format_datetime(moment, usegmt=True), moment.strftime("%G %V %j %U %c")]
        rows.append([milliseconds, milliseconds // 1000 * 1000, *texts])
    script = """for row in parse_json(read_text("rows")) {
        assert_eq([parse_time(row[2]), parse_time(format_time(row[0])), parse_time(row[3])], [row[0], row[0], row[1]]);
        assert_eq(format_time(row[0], "%G %V %j %U %c"), row[4]); }"""
    project.passes(script, files={"rows": json.dumps(rows)})


@pytest.mark.parametrize("expression", ["a*", "|a", r"\\b", "(?=a)", "é?"])
def test_empty_matches_are_found_as_python_finds_them(project, expression):
    script = f'print(captures_all("baaé a", "(*UCP){expression}").map(|groups| groups[0]).to_json());'
    assert json.loads(project.passes(script)[0]) == re.findall(expression.replace("\\\\", "\\"), "baaé a")


def test_hashes_agree_with_python(project):
    data = random.Random(3).randbytes(100_001)
    names = ["md5", "sha1", "sha256", "sha512"]
    script = 'let data = read_bytes("data"); print(base64url_encode(data));' + "".join(
        f'print({name}(data).to_hex()); print(hmac("{name}", "k", data).to_hex());' for name in names
    )
    expected = [base64.urlsafe_b64encode(data).decode().rstrip("=")]
    for name in names:
        expected += [hashlib.new(name, data).hexdigest(), hmac.digest(b"k", data, name).hex()]
    assert project.passes(script, files={"data": data}) == expected


def test_cookie_attributes_are_those_of_the_last_cookie_of_that_name(project, server):
    cookies = [
        "sid=0; Secure",
        "sid=1; Path=/; HttpOnly; Max-Age=60;; SameSite = Lax",
        "other=2; Domain=a.test",
    ]
    server.replies["/"] = response(headers=[f"Set-Cookie: {cookie}" for cookie in cookies])
    expected = '#{ path: "/", httponly: true, "max-age": "60", samesite: "Lax" }'
    project.passes(f'assert_eq(get("/").send().cookie_attributes("sid"), {expected});')
    assert "no cookie `id` in Set-Cookie" in project.fails('get("/").send().cookie_attributes("id");')


def test_a_body_is_parsed_once_and_a_change_reaches_no_other_reader(project, server):
    server.replies["/"] = response(json.dumps({"list": list(range(50_000))}))
    # A thousand copies would not fit.
    script = """let res = get("/").send(); let all = []; for n in 0..1000 { all.push(res.json()); }
        let own = res.json(); own.list[0] = 9; res.json().list.clear(); assert_eq(res.json().list[0], 0);"""
    project.passes(script, "--max-memory", "32MiB")


RES = 'let res = get("/").send();'


def test_these_choices_hold(project):
    project.passes(f"""{RES} assert_status(res, [404, 200]);
        assert_header(res, "Content-Type", regex("json")); assert_header(res, "etag", absent());
        assert_header(res, "content-length", |text| parse_int(text) > 0);
        assert_header(res, "etag", one_of([absent(), "1"]));
        assert_matches([#{{ a: 1 }}, #{{ a: 2, b: 0 }}], containing(#{{ a: one_of([2, 3]), c: one_of([1, absent()]) }}));""")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("assert_status(res, [401, 403, 404])", "expected status 401, 403 or 404, got 200"),
        ('assert_header(res, "content-type", regex("xml"))', 'expected regex("xml"), got "application/json"'),
        ('assert_header(res, "etag", anything())', "header `etag`: expected anything(), got no such header"),
        ('assert_header(res, "content-type", absent())', "expected it to be absent"),
        ('assert_matches(#{ a: 4 }, #{ a: one_of([2, "b"]) })', 'a: expected one of [2, "b"], got 4'),
        ("assert_matches(#{}, #{ a: one_of([2]) })", "a: missing"),
        ("assert_matches([], containing(1))", "the array is empty, so no item matches 1"),
        ('assert_matches("1", containing("1"))', 'expected an array, got "1"'),
        (
            "assert_matches([7, #{ a: 0, b: 0 }, #{ a: 1, b: 3 }], containing(#{ a: 1, b: 2 }))",
            "no item matches; the nearest of 3 is item 2\n  2.b: expected 2, got 3",
        ),
    ],
)
def test_a_choice_that_fails_says_why(project, script, message):
    assert message in project.fails(f"{RES} {script};")


@pytest.mark.parametrize("order", ["reverse", "shuffled"])
def test_unordered_compares_each_of_many_records_about_once(project, order):
    ids = list(range(20_000))[::-1]
    if order == "shuffled":
        random.Random(4).shuffle(ids)
    items = [{"kind": "order", "of": {"id": number}} for number in ids]
    script = """let calls = 0; let count = |value| { calls += 1; true }; let patterns = [];
        for id in 0..20000 { patterns.push(#{ kind: count, of: #{ id: id } }); }
        assert_matches(parse_json(read_text("items")), unordered(patterns)); print(calls);"""
    assert int(project.passes(script, files={"items": json.dumps(items)})[0]) < 21_000


def test_unordered_follows_a_reversed_list_with_closures_alone(project):
    script = """let calls = 0; let items = []; let patterns = [];
        for n in 0..5000 { let id = n; items.push(4999 - n); patterns.push(|item| { calls += 1; item == id }); }
        assert_matches(items, unordered(patterns)); print(calls);"""
    assert int(project.passes(script)[0]) < 15_000


@pytest.mark.parametrize(
    ("items", "patterns", "verdict"),
    [
        ("#{ n: 0 }", "#{ n: |n| counted.call(n > 0) }", "40000 differences"),
        ("#{ kind: 1, n: i % 2 }", "#{ kind: 1, n: one_of([counted_zero]) }", "20000 differences"),
        ("i % 2", "if i < 10000 { |n| counted.call(true) } else { counted_zero }", "true"),
        ("i / 10000", "if i % 2 == 0 { counted_zero } else { |n| counted.call(n == 1) }", "true"),
    ],
)
def test_unordered_does_not_repeat_its_search_for_each_of_many_equal_patterns(
    project, items, patterns, verdict
):
    script = f"""let calls = 0; let items = []; let patterns = [];
        let counted = |answer| {{ calls += 1; answer }}; let counted_zero = |n| counted.call(n == 0);
        for i in 0..20000 {{ items.push({items}); patterns.push({patterns}); }}
        try {{ print(assert_matches(items, unordered(patterns))); }} catch (error) {{ print(error.split("\\n")[0]); }}
        print(calls);"""
    shown, calls = project.passes(script)
    assert shown.endswith(verdict)
    assert int(calls) < 100_000


def test_unordered_tells_apart_patterns_that_are_nearly_alike(project):
    project.passes("""let long = ""; long.pad(2000, "x"); let items = []; let patterns = [];
        for n in 0..20 {
            let own = n;
            items += [n, `s${n}`, `${long}${n}`, n + 100];
            patterns += [|v| v == own, regex(`^s${19 - n}$`), one_of([`${long}${19 - n}`]), (|a, v| v == a).curry(119 - n)];
        }
        assert_matches(items, unordered(patterns));
        items[0] = 1;
        assert_contains(assert_throws(|| assert_matches(items, unordered(patterns))), "2 differences");""")


def can_pair(patterns, items):
    holders = {}

    def place(pattern, seen):
        for index, item in enumerate(items):
            if index not in seen and patterns[pattern].items() <= item.items():
                seen.add(index)
                if index not in holders or place(holders[index], seen):
                    holders[index] = pattern
                    return True
        return False

    return sum(place(pattern, set()) for pattern in range(len(patterns)))


def test_unordered_pairs_as_many_as_can_be_paired(project):
    chance = random.Random(5)
    rows, expected = [], []
    for _ in range(300):
        items = [{key: chance.randrange(3) for key in "abc"} for _ in range(chance.randrange(10, 40))]
        patterns = [{key: float(item[key]) for key in "abc" if chance.random() < 0.7} for item in items]
        chance.shuffle(patterns)
        for _ in range(chance.randrange(4)):
            chance.choice(items)["a"] = chance.randrange(4)
        rows.append([items, patterns])
        expected.append(str(len(items) - can_pair(patterns, items)))
    script = """for row in parse_json(read_text("rows")) {
        try { assert_matches(row[0], unordered(row[1])); print(0); }
        catch (error) { print(captures_all(error, "no item is left").len()); } }"""
    assert project.passes(script, files={"rows": json.dumps(rows)}) == expected
    assert {"0", "1", "2"} <= set(expected)
