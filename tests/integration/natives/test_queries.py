"""`jsonpath`, `xpath` and `css`."""

import json
import random

import pytest

from support import response

ORDER = {
    "id": 7,
    "x-id": "a",
    "limit": 2,
    "items": [
        {"sku": "A-1", "qty": 1, "tags": ["new"]},
        {"sku": "B-22", "qty": 2.0, "tags": []},
        {"sku": "c\n3", "qty": 18446744073709551617, "note": None},
    ],
}


def results(project, function, document, query, more=""):
    files = {"document": document, "query": query}
    [line] = project.passes(
        f'print(to_json({function}(read_text("document"), read_text("query"){more})));', files=files
    )
    return json.loads(line)


def refusal(project, function, document, query):
    files = {"document": document, "query": query}
    return project.fails(f'{function}(read_text("document"), read_text("query"));', files=files)


def selected(project, path, document=ORDER):
    files = {"document": json.dumps(document), "query": path}
    [line] = project.passes(
        'print(to_json(jsonpath(parse_json(read_text("document")), read_text("query"))));', files=files
    )
    return json.loads(line)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("$.id", [7]),
        ("$.nope.deeper", []),
        ("$['x-id', \"\\u0069d\"]", ["a", 7]),
        ("$.items[-1].note", [None]),
        ("$.items[::-2].sku", ["c\n3", "A-1"]),
        ("$.items[1:9].sku", ["B-22", "c\n3"]),
        ("$..tags[*]", ["new"]),
        ("$.items[?@.qty == $.limit].sku", ["B-22"]),
        ("$.items[?@.qty > 18446744073709551616].sku", ["c\n3"]),
        ("$.items[?@.note].sku", ["c\n3"]),
        ("$.items[?!@.note && (@.qty < 2 || @.sku >= 'Z')].sku", ["A-1"]),
        ("$.items[?@.tags == @.nope].sku", ["c\n3"]),
        ("$.items[?length(@.sku) == 4 && count(@.tags.*) == 0].qty", [2.0]),
        ("$.items[?value(@..tags[0]) == 'new'].qty", [1]),
        ("$.items[?match(@.sku, '...')].sku", ["A-1"]),
        ("$.items[?search(@.sku, '2+')].sku", ["B-22"]),
    ],
)
def test_a_jsonpath_gives_all_that_it_selects(project, path, expected):
    assert selected(project, path) == expected


@pytest.mark.parametrize(
    ("path", "problem"),
    [
        ("items", "expected `$` at position 1"),
        ("$.x-id", "expected `.`, `[` or the end; write any other name as `['x-id']` at position 4"),
        ("$[01]", "expected an integer with no leading zero at position 5"),
        ("$['a", "the string is not closed at position 5"),
        ("$[?@.* == 1]", "a query that may select several values cannot stand for one"),
        ("$[?length(@)]", "expected a comparison"),
        ("$[?" + "(" * 70 + "@" + ")" * 70 + "]", "nesting is deeper than the limit of 64"),
    ],
)
def test_an_invalid_jsonpath_is_an_error_with_its_place(project, path, problem):
    assert f"invalid JSONPath `{path}`: {problem}" in refusal(project, "jsonpath", "", path)


def test_slices_agree_with_those_of_python(project):
    chooser = random.Random(1)
    items = list(range(7))
    slices = [[chooser.choice([None, *range(-9, 10)]) for _ in range(3)] for _ in range(500)]
    paths = [
        "$[" + ":".join("" if bound is None else str(bound) for bound in bounds) + "]" for bounds in slices
    ]
    script = f"for path in {json.dumps(paths)} {{ print(jsonpath({items}, path)); }}"
    expected = [[] if bounds[2] == 0 else items[slice(*bounds)] for bounds in slices]
    assert [json.loads(line) for line in project.passes(script)] == expected


def test_a_path_that_multiplies_its_results_meets_the_memory_limit(project):
    script = 'let a = [1]; for n in 0..40 { a = [a]; } let path = "$"; for n in 0..40 { path += "[0,0]"; } jsonpath(a, path);'
    assert "the memory limit is" in project.fails(script, "--max-memory", "8MiB")


FEED = '<feed xmlns="urn:a" xmlns:m="urn:m"><item n="1">a<b>b</b></item><item n="2"><m:div>3.5</m:div><div>4</div></item></feed>'


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("//item", ["ab", "3.54"]),
        ("/feed/item[2]/@n | //item[attribute::n = '1']/child::b", ["b", "2"]),
        ("//m:div", ["3.5"]),
        ("//item[div div 2 = 2 and @n * 2 = 4]/div", ["4"]),
        ("count(//item[. != 'item'])", 2),
        ("sum(//m:*)", 3.5),
        ("namespace-uri(/feed)", "urn:a"),
        ("boolean(//nope)", False),
        ("//nope", []),
    ],
)
def test_an_xpath_gives_texts_or_a_scalar(project, path, expected):
    assert results(project, "xpath", FEED, path) == expected


def test_with_a_map_of_prefixes_only_those_hold(project):
    assert results(project, "xpath", FEED, "//a:b | //item", ', #{ a: "urn:a" }') == ["b"]


@pytest.mark.parametrize(
    ("document", "path", "message"),
    [
        (FEED, "//item[", "invalid XPath `//item[`: a mistake in its syntax at position 8"),
        (FEED, "//x:item", "cannot evaluate the XPath `//x:item`: it has a prefix that is not defined"),
        (FEED, "ends-with(/feed, 'a')", "it calls a function that XPath 1.0 does not have"),
        (
            "<a>\n<b></a>",
            "/a",
            "the document is not valid XML: line 2, column 8: Opening and ending tag mismatch",
        ),
        ("", "/a", "the document is not valid XML"),
        ("<a>" * 300, "/a", "Excessive depth in document"),
        (
            "<r>" + "<a/>" * 400 + "</r>",
            "//*[//*[//*[count(//*) = 0]]]",
            "it takes more steps than the limit",
        ),
    ],
    ids=range(7),
)
def test_a_broken_xpath_or_document_is_an_error(project, document, path, message):
    assert message in refusal(project, "xpath", document, path)
    assert project.stderr == ""


@pytest.mark.parametrize(
    "attributes", ['xmlns="My Shop"', 'xmlns:x="urn:é"', 'xml:id="1 2"', 'xml:id="same"']
)
def test_a_well_formed_document_is_read_whatever_its_namespaces_and_ids(project, attributes):
    assert results(project, "xpath", f"<a {attributes}><b {attributes}>1</b></a>", "//b") == ["1"]


def test_no_entity_or_dtd_is_loaded(project, server):
    project.write("private", "private text")
    for declaration in [f'SYSTEM "file://{project.dir}/private"', f'SYSTEM "{server.url}/entity"', '"inner"']:
        document = f"<!DOCTYPE a [<!ENTITY e {declaration}>]><a>&e;</a>"
        assert "Entity 'e' not defined" in refusal(project, "xpath", document, "/a")
    assert results(project, "xpath", f'<!DOCTYPE a SYSTEM "{server.url}/a.dtd"><a>&lt;</a>', "/a") == ["<"]
    assert server.seen == []


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ('<?xml version="1.0" encoding="ISO-8859-1"?><p>é</p>'.encode("latin-1"), "application/xml"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?><p>é</p>'.encode(), "text/xml; charset=utf-8"),
        ('<?xml version="1.0" encoding="UTF-16"?><p>é</p>'.encode("utf-16"), "application/atom+xml"),
        ("<meta charset=windows-1252><p>é".encode("latin-1"), "text/html"),
        (b"<title>a</title><P>&eacute;", "text/html"),
        (b'<META HTTP-EQUIV=Content-Type CONTENT="text/html; CHARSET=ISO-8859-1"><P>\xe9', "text/html"),
        (b"<meta name=charset><!-- <meta charset=koi8-r> --><meta charset = 'latin1'><p>\xe9", "text/html"),
        ('<meta name=a><script charset="latin1"></script><p>é'.encode(), "text/html"),
        ("\ufeff<meta charset=latin1><p>é".encode(), "text/html; charset=latin1"),
        ("<r><P>a</P><p>é</p></r>".encode(), "Application/XML"),
    ],
    ids=range(10),
)
def test_a_response_is_read_by_its_type_and_its_charset(project, server, body, content_type):
    server.replies["/"] = response(body, headers=[f"Content-Type: {content_type}"])
    project.passes("""let res = get(base_url).send();
        assert_eq(xpath(res, "//p"), ["é"]);
        assert_eq(res.css("p")[0].text, "é");""")


def test_a_response_stands_for_its_json(project):
    project.passes('assert_eq(jsonpath(get(`${base_url}/a`).send(), "$.path"), ["/a"]);')


PAGE = """<!doctype html><form id=login class="wide  dark"><label>1</label><input name=csrf value="it's 7" lang=en-GB>
<p>2<p hidden>3<my-Tag>4</my-tag></form><table><td>5<td>6<td>7<td>8<td></table>"""


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("P", ["2", "34"]),
        ("#login.dark > label, td:first-child", ["1", "5"]),
        (".wid", []),
        ("form my-tag", ["4"]),
        ("input + p", ["2"]),
        ("label ~ p:not([hidden])", ["2"]),
        ("p:not(input + *, label)", ["34"]),
        ("table > tbody > tr > td:nth-child(2n)", ["6", "8"]),
        ("td:nth-child(-n + 2)", ["5", "6"]),
        ("td:nth-child(odd):not(:empty)", ["5", "7"]),
        ("td:nth-last-child(2)", ["8"]),
        ('[value="it\'s 7"] + *', ["2"]),
        ("[name^=cs][name$='rf'][name*=sr][lang|=en][value~='7'][NAME=CSRF i] + p", ["2"]),
        ("[name^=''], [name=CSRF], [lang=EN-gb s]", []),
        ("[lang=EN-gb] + p", ["2"]),
        ("td:NTH-CHILD(-N + 3):Not(:First-Child, :nth-child(EVEN))", ["7"]),
    ],
)
def test_a_selector_gives_the_elements_that_it_matches(project, selector, expected):
    assert [element["text"] for element in results(project, "css", PAGE, selector)] == expected


def test_an_element_has_its_name_and_attributes(project):
    attributes = {"name": "csrf", "value": "it's 7", "lang": "en-GB"}
    assert results(project, "css", PAGE, "input") == [{"name": "input", "text": "", "attributes": attributes}]


def test_nth_child_agrees_with_arithmetic(project):
    chooser = random.Random(2)
    forms = [(chooser.randint(-4, 4), chooser.randint(-6, 12)) for _ in range(200)]
    page = "".join(f"<li>{place}" for place in range(1, 11))
    selectors = [f"li:nth-child({step}n{first:+})" for step, first in forms]
    script = f'for s in {json.dumps(selectors)} {{ print(css("{page}", s).map(|li| parse_int(li.text))); }}'
    expected = [sorted({step * n + first for n in range(30)} & set(range(1, 11))) for step, first in forms]
    assert [json.loads(line) for line in project.passes(script)] == expected


@pytest.mark.parametrize(
    ("selector", "problem"),
    [
        ("a >", "expected a name at position 4"),
        ("a[href", "expected `]` at position 7"),
        ("a:hover", "expected `not`, `nth-child`"),
        ("a:nth-child(x)", "expected a number, `odd`, `even` or a form such as `2n+1` at position 13"),
        ("a)", "expected a combinator, `,` or the end at position 2"),
        ("a " * 70, "nesting is deeper than the limit of 64"),
    ],
)
def test_an_invalid_selector_is_an_error_with_its_place(project, selector, problem):
    assert f"invalid CSS selector `{selector}`: {problem}" in refusal(project, "css", PAGE, selector)


@pytest.mark.parametrize("page", ["<div>" * 200_000, "<div/>" * 600], ids=["open", "self-closing"])
def test_deeply_nested_html_is_refused(project, page):
    assert "nested deeper than the limit of 512" in refusal(project, "css", page, "div")


def test_a_long_flat_page_is_not_taken_for_a_deep_one(project):
    page = "<script>" + "if (a<b) c();" * 1000 + "</script><ul>" + "<li><a href=x>1</a><br>" * 20_000
    assert len(results(project, "css", page, "li:nth-child(even) > a")) == 10_000


@pytest.mark.parametrize(
    ("parent", "child"),
    [("table", "<tr><td><font>1</td></tr>"), ("ul", "<li><span>1</li>"), ("select", "<optgroup><option>1")],
)
def test_nor_is_one_that_leaves_tags_open_in_each_row(project, parent, child):
    assert len(results(project, "css", f"<{parent}>" + child * 600, "tr, li, optgroup")) == 600


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('assert_eq(jsonpath(get("/").send().text, "$.errors[*]"), []);', "jsonpath was given JSON as text"),
        (
            'assert_eq(jsonpath(get("/"), "$.errors[*]"), []);',
            "jsonpath takes a response or data, not Request",
        ),
        ('xpath("<a/>", "boolean(//b)");', "this check is false"),
        ('schema_errors("a", #{ type: "integer" });', 'expected an integer, got "a"'),
    ],
)
def test_a_query_that_could_not_fail_its_test_is_an_error(project, script, message):
    assert message in project.fails(script)


def test_the_nearest_right_queries_pass(project):
    project.passes("""assert_eq(jsonpath("[a]", "$"), ["[a]"]); assert_eq(jsonpath("a", "$.b"), []);
        assert(!xpath("<a/>", "boolean(//b)")); schema_errors(1, #{ type: "integer" });
        let errors = schema_errors("a", #{ type: "integer" }); assert_eq(errors.len(), 1);""")


def test_a_received_request_stands_for_its_json(project):
    project.passes("""let inbox = listen(); post(inbox.url).json(#{ id: 7 }).send(); let call = inbox.next("5s");
        assert_eq(jsonpath(call, "$.id"), [7]); assert_schema(call, #{ required: ["id"] });""")
