"""A response's status, content type, headers and body."""

import gzip

import pytest

from support import response
from support.openapi import JSON_TYPE, description, findings, json_content, json_response

GET = "get(`${base_url}/x`).send();"
INTEGER = {"type": "integer"}
STRING = {"type": "string"}
UNREAD = (
    "the exchange could not be checked: "
    "the body of a redirect that was followed is larger than the limit of 64 KiB, or cannot be decoded"
)


def found(project, responses, reply, script=GET, version="3.0.3", **more):
    project.server.replies["/x"] = reply
    operation = {"responses": responses}
    api = description({"/x": {"get": operation, "head": operation}}, version, **more)
    return [
        (finding["kind"], finding["at"], finding["message"]) for finding in findings(project, api, script)
    ]


def kinds(*arguments, **options):
    return [kind for kind, _, _ in found(*arguments, **options)]


@pytest.mark.parametrize(
    ("status", "key"), [(201, "201"), (200, "2XX"), (404, "4xx"), (500, "default"), (204, "204")]
)
def test_a_status_is_exact_then_its_range_then_the_default(project, status, key):
    responses = {name: json_content({"enum": [name]}) for name in ("default", "2XX", "4xx", "201")} | {
        "204": {}
    }
    assert (
        found(project, responses, response(status=204) if status == 204 else json_response(key, status)) == []
    )
    statuses = project.summary["contracts"][0]["operations"][0]["statuses"]
    assert statuses == dict.fromkeys(responses, 0) | {key: 1}


def test_an_undescribed_status_names_those_that_are(project):
    assert found(project, {"200": {}, "404": {}, "x-a": {}}, response(status=418)) == [
        ("status", "", "the status 418 is not described, only 200 and 404")
    ]


def test_head_and_304_have_no_body_to_check(project):
    responses = {"default": json_content(INTEGER)}
    assert (
        found(project, responses, response(headers=[JSON_TYPE]), 'request("HEAD", `${base_url}/x`).send();')
        == []
    )
    assert found(project, responses, response(status=304)) == []


def test_a_body_that_nothing_describes_is_no_finding(project):
    assert found(project, {"404": {"description": "none"}}, json_response({"error": "gone"}, 404)) == []


CONTENT = {
    "*/*": {"schema": {"enum": ["any"]}},
    "application/*": {"schema": {"enum": ["application"]}},
    "Application/JSON; charset=utf-8": {"schema": {"enum": ["json"]}},
    "application/json; version=2": {"schema": {"enum": ["second"]}},
    "application/hal+json": {"schema": {"enum": ["hal"]}},
}


@pytest.mark.parametrize(
    ("media_type", "value"),
    [
        ("application/json", "json"),
        ("APPLICATION/json;charset=latin1", "json"),
        ("application/json; version=2", "second"),
        ("application/json; version=3", "json"),
        ("application/hal+json", "hal"),
        ("application/problem+json", "json"),
        ("text/json", "any"),
    ],
)
def test_the_most_specific_media_type_decides(project, media_type, value):
    headers = [f"Content-Type: {media_type}"]
    assert found(project, {"200": {"content": CONTENT}}, response(f'"{value}"', headers=headers)) == []
    assert kinds(project, {"200": {"content": CONTENT}}, response('"other"', headers=headers)) == ["body"]


@pytest.mark.parametrize(
    ("reply", "kind", "ending"),
    [
        (
            response("<p>", headers=["Content-Type: text/html"]),
            "content_type",
            "is text/html, and should be application/json",
        ),
        (response("1"), "content_type", "is missing, and should be application/json"),
        (response(), "body", "is empty, and should be JSON"),
        (response(headers=[JSON_TYPE]), "body", "is empty, and should be JSON"),
        (response("{", headers=[JSON_TYPE]), "body", "line 1 column 2"),
    ],
)
def test_a_response_that_should_be_json_and_is_not_says_how(project, reply, kind, ending):
    [(found_kind, _, message)] = found(project, {"200": json_content(INTEGER)}, reply)
    assert (found_kind, message.endswith(ending)) == (kind, True), message


def test_plain_text_is_converted_and_a_file_is_any_bytes(project):
    content = {
        "text/plain": {"schema": INTEGER},
        "application/json": {"schema": STRING | {"format": "binary"}},
    }
    text = ["Content-Type: text/plain"]
    assert kinds(project, {"200": {"content": content}}, response("12", headers=text)) == []
    assert kinds(project, {"200": {"content": content}}, response("twelve", headers=text)) == ["body"]
    assert kinds(project, {"200": {"content": content}}, response(b"\xff{", headers=[JSON_TYPE])) == []


def test_a_compressed_body_is_checked_unless_it_is_left_compressed(project):
    reply = response(gzip.compress(b'"a"'), headers=[JSON_TYPE, "Content-Encoding: gzip"])
    assert kinds(project, {"200": json_content(INTEGER)}, reply) == ["body"]
    script = "get(`${base_url}/x`).config(#{ decompress: false }).send();"
    assert kinds(project, {"200": json_content(INTEGER)}, reply, script) == []


def test_each_fault_of_a_body_has_its_path(project):
    item = {
        "required": ["id"],
        "properties": {"id": INTEGER, "name": STRING, "key": STRING | {"writeOnly": True}},
    }
    body = [{"id": 1.0, "extra": 1}, {"id": "2"}, {"name": None}, {"id": 4, "key": "a"}]
    faults = found(project, {"200": json_content({"type": "array", "items": item})}, json_response(body))
    assert {(kind, at) for kind, at, _ in faults} == {
        ("body", "1.id"),
        ("body", "2.id"),
        ("null", "2.name"),
        ("body", "3.key"),
    }
    assert faults[0][2] == 'the body of the 200 response, at 1.id: expected an integer, got "2"'


def test_swagger_has_one_schema_for_all_that_it_produces(project):
    schema = {"type": "object", "properties": {"a": STRING, "b": STRING | {"x-nullable": True}}}
    options = {"version": "2.0", "produces": ["application/json", "text/plain"]}
    responses = {"200": {"schema": schema}}
    assert kinds(project, responses, json_response({"a": None, "b": None}), **options) == ["null"]
    assert kinds(project, responses, response("a", headers=["Content-Type: text/plain"]), **options) == []
    assert kinds(project, responses, response("a", headers=["Content-Type: text/csv"]), **options) == [
        "content_type"
    ]
    assert kinds(project, responses, json_response([]), version="2.0") == ["body"]


HEADERS = {
    "X-Count": {"required": True, "schema": INTEGER | {"format": "int32"}},
    "X-Ids": {"schema": {"type": "array", "items": INTEGER, "maxItems": 3}},
    "X-Text": {"schema": STRING | {"pattern": "^[0-9], "}},
    "Content-Type": {"required": True, "schema": {"enum": ["never"]}},
}


@pytest.mark.parametrize(
    ("headers", "faults"),
    [
        (["x-count: 7", "X-IDS: 1, 2", "X-Ids: 3", "X-Text: 1, 2"], []),
        ([], ["X-Count"]),
        (["X-Count: 2147483648"], ["X-Count"]),
        (["X-Count: 7", "X-Ids: 1,b"], ["X-Ids.1"]),
        (["X-Count: 7", "X-Ids: 1,2", "X-Ids: 3,4"], ["X-Ids"]),
    ],
)
def test_a_header_is_converted_by_its_schema(project, headers, faults):
    actual = found(project, {"200": {"headers": HEADERS}}, response(headers=headers))
    assert [(kind, at) for kind, at, _ in actual] == [("header", at) for at in faults]


def test_one_of_several_cookies_must_fit(project):
    responses = {"200": {"headers": {"Set-Cookie": {"schema": STRING | {"pattern": "^b="}}}}}
    assert kinds(project, responses, response(headers=["Set-Cookie: a=1", "Set-Cookie: b=1"])) == []
    assert kinds(project, responses, response(headers=["Set-Cookie: a=1", "Set-Cookie: c=1"])) == ["header"]


def under_any_type(project, schema, body, media_type):
    reply = response(body, headers=[f"Content-Type: {media_type}"] if media_type else [])
    return found(project, {"200": {"content": {"*/*": {"schema": schema}}}}, reply)


@pytest.mark.parametrize("media_type", [None, "text/plain", "text/html", "application/octet-stream"])
def test_under_any_type_an_object_must_be_json_whatever_its_label(project, media_type):
    assert under_any_type(project, {"type": "object"}, "{}", media_type) == []
    for body, fault in [("[]", "expected an object"), ("Oops", "is not valid JSON"), ("", "is empty")]:
        [(kind, _, message)] = under_any_type(project, {"type": "object"}, body, media_type)
        assert (kind, fault in message) == ("body", True), message


@pytest.mark.parametrize(
    ("schema", "body", "media_type", "faults"),
    [
        ({"type": "object"}, "<pet/>", "application/xml", []),
        (STRING | {"format": "byte"}, b"\x89PNG", "image/png", []),
        (STRING | {"maxLength": 9}, '{"a":1}', "text/plain", []),
        (STRING | {"maxLength": 1}, "ab", "text/plain", [""]),
        (INTEGER, "<p>", "text/html", [""]),
        ({"properties": {"id": INTEGER}}, '{"id":"7"}', "text/plain", ["id"]),
        ({}, "{not JSON", "text/plain", []),
    ],
)
def test_under_any_type_the_schema_says_what_a_body_may_be(project, schema, body, media_type, faults):
    assert [at for _, at, _ in under_any_type(project, schema, body, media_type)] == faults


def test_a_header_that_is_sent_twice_is_one_value(project):
    responses = {"200": {"headers": {"X-Mode": {"schema": {"enum": ["a", "a, b"]}}}}}
    assert found(project, responses, response(headers=["X-Mode: a", "X-Mode: b"])) == []
    [(_, _, message)] = found(project, responses, response(headers=["X-Mode: a", "X-Mode: c"]))
    assert message.endswith('got "a, c"')


@pytest.mark.parametrize(("unit", "expected"), [("bytes 0-2/9", []), ("0-2/9", ["body"])])
def test_a_range_of_rows_is_checked_and_one_of_bytes_is_not(project, unit, expected):
    reply = json_response("a", 206, [f"Content-Range: {unit}"])
    assert kinds(project, {"206": json_content(INTEGER)}, reply) == expected


def test_swagger_may_describe_a_body_as_openapi_3_does(project):
    assert kinds(project, {"200": json_content(INTEGER)}, json_response("a"), version="2.0") == ["body"]


def named(name):
    return {"$ref": f"#/components/schemas/{name}"}


SCHEMAS = {
    "Text": STRING,
    "Key": {"properties": {"key": STRING | {"writeOnly": True}, "id": INTEGER | {"readOnly": True}}},
    "Pet": {"required": ["kind"], "discriminator": {"propertyName": "kind", "mapping": {"tom": "Cat"}}},
    "Cat": {"allOf": [named("Pet"), {"properties": {"lives": INTEGER}}]},
    "Dog": {"allOf": [named("Pet"), {"required": ["bark"]}]},
}


@pytest.mark.parametrize(
    ("version", "schema", "right", "wrong"),
    [
        ("3.0.3", named("Text") | {"nullable": True}, None, 1),
        ("3.1.0", {"allOf": [named("Text")], "nullable": True}, None, 1),
        ("3.0.3", {"enum": ["a"], "x-nullable": True}, None, "b"),
        ("3.0.3", {"allOf": [named("Key"), {"required": ["key", "id"]}]}, {"id": 1}, {}),
        ("3.0.3", named("Key"), {}, {"key": "a"}),
        ("3.0.3", named("Pet"), {"kind": "tom", "lives": 9}, {"kind": "tom", "lives": "9"}),
        ("3.0.3", named("Pet"), {"kind": "Dog", "bark": 1}, {"kind": "Dog"}),
        ("3.0.3", {"properties": {"a": {"additionalProperties": False}}}, {"b": 1}, {"a": {"b": 1}}),
        ("3.0.3", INTEGER | {"format": "int32"}, 2**31 - 1, 2**31),
        ("3.0.3", INTEGER | {"format": "int64"}, -(2**63), -(2**63) - 1),
        ("3.0.3", INTEGER | {"format": "unheard-of"}, 1.0, 1.5),
        ("3.0.3", named("Text") | {"maxLength": 1}, "ab", 1),
        ("3.1.0", named("Text") | {"maxLength": 1}, "a", "ab"),
        ("3.0.3", {"exclusiveMinimum": 0}, 1, 0),
        ("3.1.0", {"minimum": 0, "exclusiveMinimum": True}, 1, 0),
        ("3.0.3", STRING | {"example": named("Gone"), "x-see": named("Gone")}, "a", 1),
    ],
)
def test_a_body_is_read_in_the_dialect_of_its_description(project, version, schema, right, wrong):
    responses = {"200": json_content(schema)}
    options = {"version": version, "components": {"schemas": SCHEMAS}}
    assert kinds(project, responses, json_response(right), **options) == []
    assert kinds(project, responses, json_response(wrong), **options) == ["body"]


YAML = """openapi: 3.0.3
x-text: &text {type: string}
paths:
  /x:
    get:
      responses:
        200:
          content:
            application/json:
              schema:
                required: [on]
                properties:
                  on: {<<: *text, enum: [NO, 2030-01-31]}
                  404: *text
"""


def test_yaml_is_read_by_its_core_schema_with_merge_keys(project):
    project.suite('openapi = "api.yaml"', {"api.yaml": YAML}, t=GET)
    for value in ("NO", "2030-01-31"):
        project.server.replies["/x"] = json_response({"on": value, "404": "a"})
        assert project.results()["t"]["findings"] == []
    project.server.replies["/x"] = json_response({"on": False, "404": 1})
    assert {finding["at"] for finding in project.results(code=1)["t"]["findings"]} == {"on", "404"}


@pytest.mark.parametrize(
    ("key", "body", "expected"),
    [
        ("302", "1", []),
        ("302", "[]", ["body"]),
        ("3XX", "[]", ["body"]),
        ("302", "", []),
        ("default", "[]", []),
    ],
)
@pytest.mark.parametrize("follows", ["true", "false"])
def test_a_redirect_is_held_to_the_body_described_for_it(project, key, body, expected, follows):
    project.server.replies["/y"] = response(status=404)
    reply = response(body, 302, [JSON_TYPE, "Location: /y"])
    script = f'get("/x").config(#{{ follow_redirects: {follows} }}).send();'
    assert kinds(project, {key: json_content(INTEGER)}, reply, script) == expected


@pytest.mark.parametrize(
    ("body", "coding", "expected"),
    [
        (gzip.compress(b"1"), "gzip", []),
        (gzip.compress(b"[]"), "gzip", ["the body of the 302 response: expected an integer, got an array"]),
        (gzip.compress(b"[1, 2, 3]")[:-12], "gzip", [UNREAD]),
        (b" " * 70_000 + b"1", "identity", [UNREAD]),
    ],
    ids=["fits", "does not fit", "broken off", "longer than what is kept"],
)
def test_a_followed_redirect_is_decoded_and_never_judged_by_a_part(project, body, coding, expected):
    project.server.replies["/y"] = response(status=404)
    reply = response(body, 302, [JSON_TYPE, f"Content-Encoding: {coding}", "Location: /y"])
    assert [message for _, _, message in found(project, {"302": json_content(INTEGER)}, reply)] == expected


@pytest.mark.parametrize("responses", [{"302": {}}, {"default": json_content(INTEGER)}])
def test_a_long_redirect_is_no_finding_where_no_body_is_described_for_it(project, responses):
    project.server.replies["/y"] = response(status=404)
    assert found(project, responses, response("x" * 70_000, 302, ["Location: /y"])) == []


ITEM = {"type": "object", "required": ["id"], "properties": {"id": INTEGER}}
EVENT = {"properties": {"event": {"const": "add"}, "data": ITEM}, "additionalProperties": False}


def in_sequence(project, media_type, media, body, script=GET, version="3.2.0"):
    reply = response(body, headers=[f"Content-Type: {media_type}"])
    return found(project, {"200": {"content": {media_type: media}}}, reply, script, version)


@pytest.mark.parametrize("script", [GET, 'get("/x").lines();'])
@pytest.mark.parametrize(
    ("media_type", "item", "body", "at"),
    [
        ("application/jsonl", ITEM, '\ufeff{"id":1}\r\n\r\n{"id":X}', "1.id"),
        ("application/x-ndjson", ITEM, '{"id":1}\n{"id":X}\n', "1.id"),
        ("application/geo+json-seq", ITEM, '\x1e{\n"id":1}\n\x1e{"id":X}\n', "1.id"),
        ("text/event-stream", EVENT, ': hi\n\nevent: add\ndata: {"id":1}\n\ndata: {"id":X}\n\n', "1.data.id"),
    ],
)
def test_each_item_of_a_sequence_is_checked(project, script, media_type, item, body, at):
    for media in ({"itemSchema": item}, {"schema": {"type": "array", "items": item}}):
        assert in_sequence(project, media_type, media, body.replace("X", "2"), script) == []
        [(kind, place, message)] = in_sequence(project, media_type, media, body.replace("X", '"2"'), script)
        assert (kind, place, message.endswith('expected an integer, got "2"')) == ("body", at, True)


def test_a_stream_is_not_blamed_for_where_it_was_left(project):
    media = {"itemSchema": ITEM, "schema": {"type": "array", "minItems": 5}}
    body = '{"id":1}\n{"id'
    assert in_sequence(project, "application/jsonl", media, body, 'get("/x").lines(1);') == []
    assert in_sequence(project, "application/jsonl", media, body) == [
        ("body", "1", "the item `1` of the 200 response is not valid JSON")
    ]


def test_items_that_cannot_be_told_apart_do_not_pass_as_checked(project):
    [(kind, _, message)] = in_sequence(project, "multipart/mixed", {"itemSchema": ITEM}, "--a--")
    assert (kind, "`itemSchema` is read only for JSON lines" in message) == ("unchecked", True)


def test_before_3_2_a_schema_says_nothing_of_a_sequence(project):
    media = {"schema": {"type": "array", "items": ITEM}}
    assert in_sequence(project, "text/event-stream", media, 'data: {"id":1}\n\n', version="3.1.0") == []
