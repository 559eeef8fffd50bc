"""Slips that reach a verdict by a detour or through a value's type, each beside the nearest correct script."""

import json

import pytest

from support.server import response

GET = "let res = get(`${base_url}/x`).send(); let body = res.json();\n"


@pytest.fixture(autouse=True)
def service(server):
    body = {
        "id": 7,
        "status": "500",
        "price": "12.50",
        "tags": ["b", "a"],
        "ids": [2, 1],
        "items": [{"n": 0, "error": "boom"}],
    }
    server.replies["/x"] = response(json.dumps(body), headers=["Content-Type: application/json"])


@pytest.mark.parametrize(
    "script",
    [
        'assert(res.status != "500");',
        'assert_ne(res.status, "500");',
        'assert("500" != res.status);',
        'assert(res.status !in ["500", "502"]);',
        'if res.status >= "400" { fail(1); }',
        'switch res.status { "500" => fail(1), _ => () }',
        'fn broken(r) { r.status == "500" } assert(!broken(res));',
        'assert_throws(|| assert_eq(res.status, "200"));',
    ],
)
def test_a_status_that_is_compared_with_a_string_fails(project, script):
    assert "`status` is a number, and is compared with a string" in project.fails(GET + script)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("assert(!(body.price > 10));", "`>` between a number and a string"),
        ("if body.price > 10 { fail(1); }", "`parse_int` or `parse_float`"),
        ("fn dear(b) { b.price > 10 } if dear(body) { throw 1; }", "`parse_int` or `parse_float`"),
        ("assert(!(200 <= res.status < 300));", "write `a < b && b < c`"),
        ("assert(res != 200);", "between a number and a Response"),
        ("assert(!body.items.some(|item| item.error));", "type string, which counts as false"),
        ("assert_eq(body.items.filter(|item| item.error), []);", "type string, which counts as false"),
        ("assert(body.filter(|key, value| value).is_empty());", "which counts as false"),
        ("if body.ids.some(|id| id) { fail(1); }", "type i64, which counts as false"),
        ('body.tags.for_each(|tag| assert_ne(tag, "a"));', "the index and not the item"),
        ("body.ids.for_each(|id| { id != 2; });", "the index and not the item"),
    ],
)
def test_a_check_that_its_types_decide_fails(project, script, message):
    assert message in project.fails(GET + script)


@pytest.mark.parametrize(
    "script",
    [
        'assert(res.status != 500); assert_eq(body.status, "500"); assert(res.text != "500");',
        'assert_ne(body.id, "7"); assert(body.id == "7" || body.id == 7); assert(res != ());',
        'let limit = "none"; assert(limit > 0 || limit == "none"); assert(parse_float(body.price) > 10);',
        "let dear = body.price > 10; if body.price > 10 { print(dear); }",
        "assert(!body.items.some(|item| item.n)); assert(!body.items.some(|item| item.deleted));",
        "let none = body.ids.filter(|id| id); assert_eq(none, []);",
        "body.ids.for_each(|index| assert(index < 2)); body.ids.for_each(|n| assert(this > n - 1));",
        "let ids = body.ids; body.tags.for_each(|n| assert(ids[n] > 0));",
    ],
)
def test_types_may_be_mixed_where_that_hides_nothing(project, script):
    project.passes(GET + script)


@pytest.mark.parametrize(
    "script",
    [
        "assert_eq([a.sort()], [b.sort()]);",
        "assert_eq(#{ list: a.sort() }, #{ list: b.sort() });",
        "let left = [a].map(|list| list.sort()); assert_eq(left, [b].map(|list| list.sort()));",
        "assert_eq(a.sort().to_string(), b.sort().to_string());",
        "assert_contains(res.text, `${a.sort()}`);",
        "assert(a.sort() !in [b]);",
        "assert([a].all(|list| list.sort() != a));",
        "if a.sort() != b.sort() { fail(1); }",
        "fn same(a, b) { a.sort() == b.sort() } assert(same(a, b));",
    ],
)
def test_the_result_of_an_in_place_function_is_followed_to_the_verdict(project, script):
    assert "`sort` changes its value in place" in project.fails(GET + "let a = [1]; let b = [2];" + script)


@pytest.mark.parametrize(
    "script",
    [
        "assert(id !in body.ids);",
        "assert(!body.ids.contains(id));",
        "assert_contains(res.text, `${id}`);",
        "assert_body_contains(res, id.to_string());",
        "assert(5 in 0..id);",
        "let ids = body.ids; assert(body.nope !in ids);",
        "assert(body.items.map(|item| item.nope).contains(body.nope));",
        "assert_contains(body.items.map(|item| item.nope), id);",
    ],
)
def test_a_missing_key_is_followed_into_the_built_ins_of_an_assertion(project, script):
    assert "no key `nope`" in project.fails(GET + "let id = body.nope;" + script)


@pytest.mark.parametrize(
    "script",
    [
        "let allowed = [(), 1]; assert(body.nope in allowed); assert(allowed.contains(id));",
        'assert([(), ""].contains(body.nope)); assert_contains([(), ""], body.nope);',
        "assert_eq([body.nope, body.id], [(), 7]); assert_eq(#{ a: body.nope }, #{ a: () });",
        'assert_eq(switch body.nope { () => 0, _ => 1 }, 0); assert(type_of(body.nope) in ["()", "string"]);',
        'assert_matches(body.nope, of_type("null")); assert(type_of(id) != "string");',
        'assert_matches(body.nope, one_of([(), 1])); assert_matches(body.nope, one_of([1, of_type("null")]));',
        "assert_ok(get(`${base_url}/x`).json(#{ cursor: id.to_string() }).send());",
        'fn absent_or_set(text) { true } assert(absent_or_set(`${id}`)); assert_eq(`a${id}`, "a");',
    ],
)
def test_a_missing_key_may_be_expected_or_passed_on(project, script):
    project.passes(GET + "let id = body.nope;" + script)


def test_the_nearest_key_is_suggested_though_there_are_too_many_to_list(project):
    script = "let repo = #{}; for n in 10..60 { repo[`a${n}`] = n; } repo.watchers = 1; assert_ne(repo.wachers, 0);"
    assert "and 31 more (did you mean `watchers`?)" in project.fails(script)


def test_a_helper_that_ends_by_working_in_place_may_be_asserted_to_give_nothing(project):
    project.passes("""fn add(list) { list.push(1); } let seen = []; let note = || seen.push(1);
        assert_eq(add([]), ()); assert(() == note.call()); assert_eq(seen, [1]);""")


def test_a_guarded_exit_or_print_is_no_check(project):
    project.passes(GET + '!res.ok && exit(1); !res.ok && print("down");')


def test_nothing_that_is_appended_to_a_url_is_not_sent(project, server):
    script = 'let url = base_url + "/users/"; url.append(#{}.id); url.append("/posts"); delete(url).send();'
    assert "/users/()/posts has `()` for a segment of its path" in project.fails(script)
    assert server.seen == []
