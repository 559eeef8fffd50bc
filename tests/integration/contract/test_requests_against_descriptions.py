"""A request that does not fit its operation is a finding if the service accepts it."""

import json
import random
from urllib.parse import quote

import pytest

from support import response
from support.openapi import description, findings, json_content

INTEGER = {"type": "integer"}
STRING = {"type": "string"}
NUMBERS = {"type": "array", "items": INTEGER, "minItems": 2}
COLOR = {"type": "object", "required": ["r", "g"], "properties": {"r": INTEGER, "g": INTEGER}}
ANY = {"responses": {"default": {}}}


def faults(project, operation, requests, path="/x", version="3.0.3"):
    api = description({path: {"post": ANY | operation}}, version)
    found = findings(project, api, "".join(f"{request}.send();" for request in requests))
    assert {finding["kind"] for finding in found} <= {"request"}, found
    return [finding["at"] for finding in found]


def post(target="/x"):
    return f"post(base_url + {json.dumps(target)})"


@pytest.mark.parametrize(
    ("style", "explode", "schema", "right", "wrong"),
    [
        ("simple", False, INTEGER, "-7", "seven"),
        ("simple", False, NUMBERS, "1,2", "1,b"),
        ("simple", False, COLOR, "r,1,g,2", "r,1,g"),
        ("simple", True, COLOR, "r=1,g=2", "r=1"),
        ("simple", False, {"enum": ["a/b c"]}, "a%2Fb%20c", "a%2Fb+c"),
        ("label", False, INTEGER, ".7", "7"),
        ("label", False, NUMBERS, ".1,2", ".1"),
        ("label", True, NUMBERS, ".1.2", ".1.b"),
        ("label", True, COLOR, ".r=1.g=2", ".r=1.g=b"),
        ("matrix", False, INTEGER, ";p=7", ";q=7"),
        ("matrix", False, NUMBERS, ";p=1,2", ";p=1"),
        ("matrix", True, NUMBERS, ";p=1;p=2", ";p=1;p=b"),
        ("matrix", False, COLOR, ";p=r,1,g,2", ";p=r,1"),
        ("matrix", True, COLOR, ";r=1;g=2", ";r=1"),
    ],
)
def test_a_path_parameter_is_read_in_its_style(project, style, explode, schema, right, wrong):
    operation = {
        "parameters": [{"name": "p", "in": "path", "style": style, "explode": explode, "schema": schema}]
    }
    assert faults(project, operation, [post(f"/x/{right}")], "/x/{p}") == []
    assert faults(project, operation, [post(f"/x/{wrong}")], "/x/{p}") != []


EITHER = {"oneOf": [INTEGER | {"maximum": 5}, {"enum": ["all", "9"]}]}
NESTED = {"type": "object", "properties": {"size": COLOR, "ids": NUMBERS}}


@pytest.mark.parametrize(
    ("parameter", "right", "wrong"),
    [
        ({"schema": INTEGER | {"maximum": 50}}, ["p=50", "p=1.0&other=a"], ["p=51", "p=", "p=1&p=2", "q=1"]),
        ({"schema": INTEGER | {"format": "int64"}}, ["p=9223372036854775807"], ["p=9223372036854775808"]),
        ({"schema": {"type": "number"}}, ["p=-1.5e3"], ["p=NaN"]),
        ({"schema": {"type": "boolean"}}, ["p=true"], ["p=1"]),
        ({"schema": STRING | {"minLength": 4}}, ["p=null", "p=1234", "p=a+%26b"], ["p=%C3%A9%C3%A9"]),
        ({"schema": INTEGER, "allowEmptyValue": True}, ["p=", "p"], ["p=a"]),
        ({"schema": EITHER}, ["p=5", "p=all", "p=9"], ["p=6"]),
        ({"schema": NUMBERS}, ["p=1&p=2"], ["p=1,2", "p=1", "p=[1,2]"]),
        ({"schema": NUMBERS, "explode": False}, ["p=1,2", "p=1%2C2"], ["p=1,b", "p=[1,2]"]),
        ({"schema": {"type": "array", "maxItems": 1}, "explode": False}, ["p=a%2Cb"], ["p=a,b"]),
        ({"schema": NUMBERS, "style": "spaceDelimited"}, ["p=1%202", "p=1+2"], ["p=1,2"]),
        ({"schema": NUMBERS, "style": "pipeDelimited"}, ["p=1|2", "p=1%7C2"], ["p=1,2"]),
        ({"schema": COLOR}, ["r=1&g=2&other=a"], ["r=1", "r=1&g=b", "other=a"]),
        ({"schema": COLOR, "explode": False}, ["p=r,1,g,2"], ["p=r,1", "p=" + quote('{"r":1,"g":2}')]),
        ({"schema": {"type": "object", "additionalProperties": INTEGER}}, ["a=1&b=2"], ["a=b"]),
        (
            {"schema": NESTED, "style": "deepObject"},
            ["p[size][r]=1&p%5Bsize%5D[g]=2", "p[ids][]=1&p[ids][]=2", "p[ids][0]=1&p[ids][1]=2"],
            ["p[size][r]=1", "p[ids][0]=1&p[ids][1]=b", "p=1"],
        ),
        (json_content(COLOR), ["p=" + quote('{"r":1,"g":2}')], ["p=" + quote('{"r":1}'), "p=a"]),
    ],
)
def test_a_query_parameter_is_read_in_its_style_and_converted(project, parameter, right, wrong):
    operation = {"parameters": [{"name": "p", "in": "query", "required": True} | parameter]}
    assert faults(project, operation, [post(f"/x?{query}") for query in right]) == []
    for query in wrong:
        assert faults(project, operation, [post(f"/x?{query}")]) != [], query


@pytest.mark.parametrize(
    ("collection", "query"),
    [(None, "1,2"), ("ssv", "1%202"), ("tsv", "1%092"), ("pipes", "1|2"), ("multi", "1&p=2")],
)
def test_swagger_splits_by_its_collection_format(project, collection, query):
    parameter = (
        {"name": "p", "in": "query"} | NUMBERS | ({"collectionFormat": collection} if collection else {})
    )
    assert faults(project, {"parameters": [parameter]}, [post(f"/x?p={query}")], version="2.0") == []
    assert faults(project, {"parameters": [parameter]}, [post(f"/x?p={query}b")], version="2.0") == ["p.1"]


def test_any_text_survives_being_escaped_into_a_list(project):
    generator = random.Random(1)
    lists = [
        ["".join(generator.choices("a ,|&=+%/;.é[]", k=generator.randint(1, 6))) for _ in range(3)]
        for _ in range(40)
    ]
    parameters = [
        {"name": f"p{index}", "in": "query", "explode": index % 2 == 0, "schema": {"enum": [items]}}
        for index, items in enumerate(lists)
    ]
    query = "&".join(
        f"p{index}=" + ("," if index % 2 else f"&p{index}=").join(quote(item, safe="") for item in items)
        for index, items in enumerate(lists)
    )
    assert faults(project, {"parameters": parameters}, [post(f"/x?{query}")]) == []
    assert faults(project, {"parameters": parameters}, [post(f"/x?{query}a")]) == ["p39"]


def test_headers_and_cookies_are_parameters_too(project):
    parameters = [
        {"name": "X-Page", "in": "header", "required": True, "schema": INTEGER},
        {"name": "Authorization", "in": "header", "required": True},
        {"name": "theme", "in": "cookie", "schema": {"enum": ["dark"]}},
    ]
    right = post() + '.header("x-page", "2").cookie("a", "b").cookie("theme", "dark")'
    assert faults(project, {"parameters": parameters}, [right]) == []
    assert faults(project, {"parameters": parameters}, [post() + '.cookie("theme", "pink")']) == [
        "X-Page",
        "theme",
    ]


def test_an_operations_parameter_overrides_that_of_its_path(project):
    shared = [{"name": name, "in": "query", "schema": INTEGER} for name in "ab"]
    own = [{"name": "a", "in": "query", "schema": STRING}]
    api = description({"/x": {"parameters": shared, "post": ANY | {"parameters": own}}})
    [finding] = findings(project, api, post("/x?a=x&b=y") + ".send();")
    assert finding["message"] == (
        'the service accepted a request that does not fit: the query parameter `b`: expected an integer, got "y"'
    )


def test_a_request_that_is_refused_is_a_test_doing_its_job(project):
    project.server.replies["/x"] = response(status=422)
    assert (
        faults(
            project,
            {"requestBody": json_content(COLOR) | {"required": True}},
            [post(), post() + ".json(#{})"],
        )
        == []
    )


def test_a_json_body_need_not_have_what_is_read_only_and_may(project):
    schema = {"required": ["id", "name"], "properties": {"id": INTEGER | {"readOnly": True}, "name": STRING}}
    operation = {"requestBody": json_content(schema) | {"required": True}}
    assert (
        faults(
            project, operation, [post() + '.json(#{ name: "a" })', post() + '.json(#{ id: 1, name: "a" })']
        )
        == []
    )
    assert faults(project, operation, [post() + ".json(#{ name: () })"]) == ["name"]
    assert faults(project, operation, [post()]) == [""]
    assert faults(project, operation, [post() + '.form(#{ name: "a" })']) == [""]
    assert faults(project, {"requestBody": json_content(schema)}, [post()]) == []


def form(body, media_type="application/x-www-form-urlencoded"):
    return post() + f'.body({json.dumps(body)}).header("content-type", {json.dumps(media_type)})'


def test_a_form_is_an_object_whose_fields_may_have_styles(project):
    properties = {"n": INTEGER, "ids": NUMBERS, "piped": NUMBERS, "deep": COLOR, "json": COLOR}
    schema = {"required": ["n"], "properties": properties, "additionalProperties": False}
    encoding = {"piped": {"style": "pipeDelimited"}, "deep": {"style": "deepObject"}}
    operation = {
        "requestBody": {
            "content": {"application/x-www-form-urlencoded": {"schema": schema, "encoding": encoding}}
        }
    }
    right = 'n=1&ids=1&ids=2&piped=1|2&deep[r]=1&deep[g]=2&json={"r":1,"g":2}'
    assert faults(project, operation, [form(right), form("n=1&ids[]=1&ids[]=2")]) == []
    wrong = faults(project, operation, [form("ids=1&ids=b&piped=1&deep[r]=1&json={}&more=1")])
    assert sorted(wrong) == ["deep.g", "ids.1", "json.g", "json.r", "more", "n", "piped"]


def multipart(**fields):
    parts = (
        f'--b\r\nContent-Disposition: form-data; name="{name}"; filename="f"\r\n\r\n{text}\r\n'
        for name, text in fields.items()
    )
    return form("".join(parts) + "--b--\r\n", "multipart/form-data; boundary=b")


def test_a_multipart_form_is_one_too(project):
    schema = {"required": ["file"], "properties": {"n": INTEGER, "file": STRING | {"format": "binary"}}}
    operation = {"requestBody": {"content": {"multipart/form-data": {"schema": schema}}}}
    assert faults(project, operation, [multipart(n="1", file="a\r\n--c\r\n")]) == []
    assert sorted(faults(project, operation, [multipart(n="%31")])) == ["file", "n"]
    assert faults(project, operation, [form("--b\r\n", "multipart/form-data; boundary=b")]) == [""]


def test_swagger_has_parameters_for_the_body_and_for_forms(project):
    fields = [
        {"name": "n", "in": "formData"} | INTEGER,
        {"name": "file", "in": "formData", "type": "file", "required": True},
    ]
    assert faults(project, {"parameters": fields}, [multipart(n="1", file="a")], version="2.0") == []
    assert faults(project, {"parameters": fields}, [form("n=a")], version="2.0") == ["n", "file"]
    body = [{"name": "body", "in": "body", "schema": COLOR}]
    assert faults(project, {"parameters": body}, [post() + ".json(#{ r: 1 })"], version="2.0") == ["g"]


@pytest.mark.parametrize(
    ("consumes", "sent", "fault"),
    [
        ([], post(), None),
        (["application/json"], form("n=1"), None),
        (
            [],
            post() + ".json(#{ n: 1 })",
            "is application/json, and should be application/x-www-form-urlencoded or",
        ),
        (["multipart/form-data"], form("n=1"), "and should be multipart/form-data"),
        ([], form("n=1", "multipart/form-data; boundary=b"), "is not a valid multipart form"),
    ],
)
def test_a_body_for_swaggers_optional_fields_must_be_a_form(project, consumes, sent, fault):
    operation = ANY | {"parameters": [{"name": "n", "in": "formData"} | INTEGER]}
    api = description({"/x": {"post": operation}}, "2.0", consumes=consumes)
    found = findings(project, api, sent + ".send();")
    assert [fault in finding["message"] for finding in found] == ([True] if fault else []), found


def test_the_whole_query_may_be_one_parameter(project):
    content = {"application/x-www-form-urlencoded": {"schema": COLOR}}
    operation = {"parameters": [{"name": "q", "in": "querystring", "content": content}]}
    assert faults(project, operation, [post("/x?r=1&g=2"), post("/x?r=1")], version="3.2.0") == ["g"]


def test_each_branch_of_a_union_reads_a_form_in_its_own_way(project):
    branches = [
        {"properties": {"kind": {"enum": [kind]}, "size": size}}
        for kind, size in [("a", INTEGER), ("b", STRING), ("c", {"type": "boolean"})]
    ]
    schema = {"oneOf": branches, "properties": {"count": INTEGER}}
    operation = {"requestBody": {"content": {"application/x-www-form-urlencoded": {"schema": schema}}}}
    right = ["kind=a&size=12", "kind=b&size=12&count=1", "kind=c&size=true"]
    assert faults(project, operation, map(form, right)) == []
    assert faults(project, operation, [form("kind=c&size=12")]) == ["size"]


def test_each_branch_of_a_union_reads_a_list_in_its_own_way(project):
    schema = {"anyOf": [{"type": "array", "items": {"enum": ["all"]}}, NUMBERS]}
    operation = {"parameters": [{"name": "p", "in": "query", "schema": schema}]}
    assert faults(project, operation, [post("/x?p=all"), post("/x?p=1&p=2")]) == []
    assert faults(project, operation, [post("/x?p=1&p=all")]) != []


def test_a_cookie_may_stand_in_quotes(project):
    operation = {"parameters": [{"name": "page", "in": "cookie", "schema": INTEGER}]}
    assert faults(project, operation, [post() + '.header("cookie", `page="5"`)']) == []
    assert faults(project, operation, [post() + '.header("cookie", `page="a"`)']) == ["page"]


def test_a_header_that_the_client_adds_itself_is_not_missing(project):
    operation = {"parameters": [{"name": "Accept-Encoding", "in": "header", "required": True}]}
    assert faults(project, operation, [post()]) == []


@pytest.mark.parametrize(("style", "example"), [("label", ".VALUE"), ("matrix", ";p=VALUE")])
def test_a_parameter_without_the_mark_of_its_style_is_shown_how(project, style, example):
    parameters = [{"name": "p", "in": "path", "style": style, "schema": INTEGER}]
    api = description({"/x/{p}": {"post": ANY | {"parameters": parameters}}})
    [finding] = findings(project, api, post("/x/7") + ".send();")
    assert finding["message"].endswith(f"is not written in its style; it should look like {example}")


@pytest.mark.parametrize(
    ("name", "location", "schema", "sent"),
    [
        ("X-Api-Key", "header", NUMBERS, post("/x/1") + '.header("x-api-key", `ab${hidden},cd${hidden}`)'),
        (
            "X-Pair",
            "header",
            COLOR,
            post("/x/1") + '.header("x-pair", secret(`r,ab${hidden},g,cd${hidden}`))',
        ),
        ("token", "path", INTEGER, "post(`/x/ab${hidden}`)"),
        (
            "o",
            "query",
            {"type": "object", "additionalProperties": INTEGER},
            post("/x/1") + '.query(secret(`ab${hidden}.123.cd${hidden}`), "a")',
        ),
    ],
)
def test_a_finding_shows_no_piece_of_a_secret(project, name, location, schema, sent):
    parameters = [{"name": name, "in": location, "schema": schema}]
    api = description({"/x/{token}": {"post": ANY | {"parameters": parameters}}})
    found = findings(project, api, f'let hidden = "9f8e" + "7d6c";\n{sent}.send();')
    assert "***" in found[0]["message"]
    assert "9f8e7d6c" not in project.stdout + project.stderr
