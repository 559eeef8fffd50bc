"""Which operation of a description a request is of."""

import json

import pytest

from support import response
from support.openapi import calls, description, findings, json_content, json_response

ANY = {"responses": {"default": {"description": "anything"}}}


def send(*requests):
    lines = (request.split() for request in requests)
    return "".join(f'request("{method}", `${{base_url}}{path}`).send();' for method, path in lines)


def operations(*names):
    paths = {}
    for name in names:
        method, path = name.split()
        paths.setdefault(path, {})[method.lower()] = ANY
    return paths


ROUTES = operations(
    "GET /",
    "GET /users/{id}",
    "DELETE /users/{name}",
    "GET /users/me",
    "GET /users/{id}/posts",
    "GET /users/me/settings",
    "GET /files/{name}",
    "GET /files/{name}.{ext}",
    "GET /files/{name}.tar.gz",
    "POST /jobs/{id}:cancel",
    "GET /café",
    "GET /lists/",
)


@pytest.mark.parametrize(
    ("sent", "operation"),
    [
        ("GET /", "GET /"),
        ("GET /users/me", "GET /users/me"),
        ("GET /users/%6De?a=/b", "GET /users/me"),
        ("GET /users/7", "GET /users/{id}"),
        ("DELETE /users/me", "DELETE /users/{name}"),
        ("GET /users/me/posts", "GET /users/{id}/posts"),
        ("GET /users/a%2Fposts", "GET /users/{id}"),
        ("GET /files/a", "GET /files/{name}"),
        ("GET /files/.a", "GET /files/{name}"),
        ("GET /files/a.b.c", "GET /files/{name}.{ext}"),
        ("GET /files/a.tar.gz", "GET /files/{name}.tar.gz"),
        ("POST /jobs/7:cancel", "POST /jobs/{id}:cancel"),
        ("POST /jobs/7%3Acancel", "POST /jobs/{id}:cancel"),
        ("GET /café", "GET /café"),
        ("GET /lists/", "GET /lists/"),
    ],
)
def test_the_most_literal_path_with_the_method_wins(project, sent, operation):
    assert findings(project, description(ROUTES), send(sent)) == []
    assert calls(project) == {operation: 1}


@pytest.mark.parametrize(
    ("sent", "lack"),
    [
        ("GET /nope", "has no such path"),
        ("GET /users/", "has no such path"),
        ("GET /users/7/8", "has no such path"),
        ("GET /lists", "has no such path"),
        ("PUT /users/7", "has this path, but not with this method"),
    ],
)
def test_success_at_an_undescribed_operation_is_a_finding(project, sent, lack):
    [finding] = findings(project, description(ROUTES), send(sent))
    assert (finding["kind"], finding["operation"]) == ("operation", sent)
    assert finding["message"] == f"the service answered 200, and the description {lack}"


def test_a_refusal_of_an_undescribed_operation_is_none(project):
    project.server.replies["/nope"] = response(status=404)
    assert findings(project, description(ROUTES), send("GET /nope")) == []
    assert "warning: no request matched an operation of api.json" in project.stderr


def test_each_base_path_is_tried_whatever_its_host(project):
    variables = {"host": {"default": "a.example"}, "version": {"default": "v1", "enum": ["v1", "v2"]}}
    servers = [{"url": "https://{host}/api/{version}/", "variables": variables}, {"url": "/beta"}]
    paths = operations("GET /pets") | {"/health": {"get": ANY | {"servers": [{"url": "http://b.example"}]}}}
    api = description(paths, servers=servers)
    assert (
        findings(project, api, send("GET /api/v1/pets", "GET /api/v2/pets", "GET /beta/pets", "GET /health"))
        == []
    )
    assert calls(project) == {"GET /pets": 3, "GET /health": 1}

    found = findings(project, api, send("GET /pets", "GET /beta/health", "GET /betapets"))
    assert [finding["operation"] for finding in found] == ["GET /pets", "GET /health", "GET /betapets"]
    assert "has this operation under /api/v1/; add to its `servers`" in found[0]["message"]
    assert "has this operation under /; add to its `servers`" in found[1]["message"]


def test_a_server_variable_without_a_list_may_have_any_value(project):
    variables = {name: {"default": "1"} for name in ("host", "tenant", "version")}
    servers = [{"url": "https://{host}/{tenant}/v{version}", "variables": variables}]
    api = description(operations("GET /", "GET /pets"), servers=servers)
    script = send(
        "GET /1/v1/pets", "GET /acme/v2/pets", "GET /acme/x2/pets", "GET /acme/v2/nope", "GET /a/very"
    )
    assert [finding["operation"] for finding in findings(project, api, script)] == [
        "GET /acme/x2/pets",
        "GET /acme/v2/nope",
        "GET /a/very",
    ]
    assert calls(project) == {"GET /pets": 2}


@pytest.mark.parametrize(
    ("described", "base_path"),
    [
        ({"url": "https://a.example/{stage}", "variables": {"stage": {"default": "/prod"}}}, "/prod"),
        ({"url": "/my café"}, "/my%20caf%C3%A9"),
        ({"url": "/a%20b"}, "/a%20b"),
    ],
)
def test_a_base_path_is_spelled_as_a_request_has_it(project, described, base_path):
    api = description(operations("GET /pets"), servers=[described])
    assert findings(project, api, send(f"GET {base_path}/pets")) == []
    assert calls(project) == {"GET /pets": 1}


def test_of_two_templates_with_as_much_text_the_first_wins(project):
    many = [f"GET /{{id}}.v{number}" for number in range(300)]
    api = description(operations("GET /{a}", "GET /{a}.{b}", "GET /{a}-{b}", *many))
    assert findings(project, api, send("GET /1-2.3", "GET /1-2", "GET /1-2.v299")) == []
    assert calls(project) == {"GET /{a}.{b}": 1, "GET /{a}-{b}": 1, "GET /{id}.v299": 1}


def test_a_path_under_none_of_several_servers_names_no_single_one(project):
    api = description(operations("GET /pets"), servers=[{"url": "/v1"}, {"url": "/v2"}])
    [finding] = findings(project, api, send("GET /v3/pets"))
    assert "has no server with this base path" in finding["message"]


def test_parameters_and_base_paths_have_limits(project):
    parameters = [{"name": f"p{number}", "in": "query"} for number in range(4097)]
    paths = {
        "/a": {"get": ANY | {"parameters": parameters}},
        "/b": {"get": ANY | {"parameters": parameters[1:]}},
    }
    [finding] = findings(project, description(paths), send("GET /a", "GET /b"))
    assert finding["message"].endswith("an operation may have at most 4096 parameters")

    servers = [{"url": f"/v{number}"} for number in range(4097)]
    project.write("api.json", json.dumps(description(paths, servers=servers)))
    project.run(code=2)
    assert "the servers of api.json have more than 4096 base paths" in project.stderr


def test_a_request_outside_the_base_path_says_how_to_move_it(project):
    api = description(operations("GET /pets"), "2.0", basePath="/v1")
    [finding] = findings(project, api, send("GET /v1/pets", "GET /pets"))
    assert (
        "has only paths under /v1; if they are served elsewhere, set `base_url` in [openapi]"
        in finding["message"]
    )


@pytest.mark.parametrize("origin", ["", "SERVER"])
def test_base_url_stands_for_the_base_path_and_bounds_what_is_checked(project, origin):
    api = description(operations("GET /pets"), servers=[{"url": "/v1"}])
    settings = f'base_url = "{origin and project.server.url}/shop/"'
    found = findings(
        project, api, send("GET /shop/pets", "GET /admin", "GET /v1/pets", "GET /shop/toys"), settings
    )
    assert [finding["operation"] for finding in found] == ["GET /toys"]
    assert calls(project) == {"GET /pets": 1}


def test_the_path_of_the_variable_may_be_where_the_service_is_mounted(project):
    project.suite(
        'openapi = "api.json"', {"api.json": json.dumps(description(ROUTES))}, t=send("GET /users/me")
    )
    project.results("--var", f"base_url={project.server.url}/mounted")
    assert calls(project) == {"GET /users/me": 1}


def test_another_origin_and_an_exempt_request_are_left_alone(project):
    script = f"""fn login(base_url) {{ get(`${{base_url}}/token`).send(); }}
        login("http://localhost:{project.server.port}");
        get(`${{base_url}}/secret`).config(#{{ openapi: false }}).send();
        get(`${{base_url}}/users/me`).config(#{{ openapi: false }}).send();"""
    assert findings(project, description(ROUTES), script) == []
    assert (len(project.server.seen), calls(project)) == (3, {})


def test_without_a_base_url_no_request_passes_unchecked(project):
    project.write("api.json", json.dumps(description(ROUTES)))
    project.write("t.snag", f'get("{project.server.url}/users/me").send();')
    project.write("suite.toml", 'openapi = "api.json"\n[[test]]\nid = "t"\nfile = "t.snag"\n')
    assert "set the variable `base_url`" in project.results(code=1)["t"]["message"]


def test_each_leg_of_a_redirect_is_of_its_own_operation(project):
    project.server.replies["/orders"] = response("moved", 303, ["Location: /orders/7"])
    project.server.replies["/orders/7"] = json_response({"id": "7"})
    order = json_content({"properties": {"id": {"type": "integer"}}})
    paths = {
        "/orders": {"post": {"responses": {"303": {"headers": {"Location": {"required": True}}}}}},
        "/orders/{id}": {"get": {"responses": {"200": order}}},
    }
    [finding] = findings(project, description(paths), send("POST /orders"))
    assert (finding["operation"], finding["at"]) == ("GET /orders/{id}", "id")
    assert calls(project) == {"POST /orders": 1, "GET /orders/{id}": 1}


def test_path_items_and_operations_may_stand_in_other_files(project):
    project.write("parts/pets.yaml", "get: {$ref: 'operations/list.yaml'}\n")
    project.write("parts/operations/list.yaml", "responses: {200: {$ref: '../responses.yaml#/Pets'}}\n")
    project.write("parts/responses.yaml", "Pets: {content: {application/json: {schema: {type: array}}}}\n")
    item = {"$ref": "parts/pets.yaml", "query": ANY, "additionalOperations": {"COPY": ANY}}
    api = description({"/pets": item, "x-note": {"$ref": "nowhere"}}, "3.2.0")
    [finding] = findings(project, api, send("GET /pets", "QUERY /pets", "COPY /pets"))
    assert finding["place"].startswith("parts/responses.yaml:1:")
    assert calls(project) == {"GET /pets": 1, "QUERY /pets": 1, "COPY /pets": 1}


FLAWED = operations("GET /fine") | {
    "/item": {"$ref": "#/nowhere"},
    "/schema": {"get": {"responses": {"200": json_content({"$ref": "#/components/schemas/Gone"})}}},
    "/parameter": {"get": ANY | {"parameters": [{"name": "a"}]}},
    "/error": {"get": {"responses": {"200": {}, "500": {"$ref": "gone.yaml"}}}},
}


def test_a_flaw_fails_only_the_exchanges_that_reach_it(project):
    found = findings(project, description(FLAWED), send(*(f"GET {path}" for path in FLAWED)))
    assert [(finding["kind"], finding["operation"]) for finding in found] == [
        ("unchecked", "* /item"),
        ("unchecked", "GET /schema"),
        ("unchecked", "GET /parameter"),
    ]
    assert all("could not be checked: api.json:1:" in finding["message"] for finding in found)


def test_check_lists_each_flaw_as_a_warning(project):
    project.suite(
        'openapi = "api.json"', {"api.json": json.dumps(description(FLAWED), indent=1)}, t="let a = 1;"
    )
    found = json.loads(project.run("check", "--format", "json"))["findings"]
    assert {(finding["severity"], finding["file"], finding["line"] > 1) for finding in found} == {
        ("warning", "api.json", True)
    }
    for cause in ("#/nowhere", "schemas/Gone", "a parameter needs a `name`", "gone.yaml"):
        assert sum(cause in finding["message"] for finding in found) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        ("openapi: 3.0.0\npaths: [\n", "api.yaml"),
        ("title: pets\n", "api.yaml is no OpenAPI description"),
        ("openapi: 3.0.0\npaths: [a]\n", "api.yaml:2:1 #/paths: expected a table, got an array"),
    ],
)
@pytest.mark.parametrize("command", ["run", "check"])
def test_a_description_that_cannot_be_read_stops_the_run(project, content, cause, command):
    project.suite('openapi = "api.yaml"', {"api.yaml": content} if content else {}, t=send("GET /"))
    project.run(command, code=2)
    assert cause in project.stderr
    assert project.server.seen == []


def test_a_description_as_windows_saves_it_reads_the_same(project):
    text = "\ufeffopenapi: 3.1.0\r\npaths:\r\n  /a:\r\n    get:\r\n      responses:\r\n        200: {}\r\n"
    project.passes(send("GET /a"), top='openapi = "api.yaml"', files={"api.yaml": text})
    assert calls(project) == {"GET /a": 1}


@pytest.mark.parametrize("name", ["filepath", "p:path", "proxy+", "*rest"])
def test_a_last_parameter_that_is_named_as_a_path_takes_the_rest(project, name):
    tail = f"/raw/{{{name}}}"
    parameter = {"name": name, "in": "path", "schema": {"enum": ["a/b c/d", "a"]}}
    paths = {tail: {"get": ANY | {"parameters": [parameter]}}} | operations("GET /raw/{id}/log")
    script = send("GET /raw/a", "GET /raw/a/b%20c/d", "GET /raw/a/log", "GET /raw/a/z", "GET /raw/")
    found = findings(project, description(paths), script)
    assert [(finding["kind"], finding["operation"]) for finding in found] == [
        ("request", f"GET {tail}"),
        ("operation", "GET /raw/"),
    ]
    assert found[0]["message"].endswith('got "a/z"')
    assert calls(project) == {f"GET {tail}": 3, "GET /raw/{id}/log": 1}


def test_a_query_in_the_path_tells_operations_apart(project):
    api = description(operations("GET /find", "GET /find?type=user", "GET /find?type=team&deep"))
    script = send("GET /find?type=team", "GET /find?a=1&type=user", "GET /find?deep=1&type=team")
    assert findings(project, api, script) == []
    assert calls(project) == {"GET /find": 1, "GET /find?type=user": 1, "GET /find?type=team&deep": 1}


def test_of_paths_that_are_alike_the_one_that_the_request_fits_is_taken(project):
    def taking(name, schema):
        return {"get": ANY | {"parameters": [{"name": name, "in": "path", "schema": schema}]}}

    paths = {"/a/{id}": taking("id", {"type": "integer"}), "/a/{tag}#new": taking("tag", {"enum": ["new"]})}
    [finding] = findings(project, description(paths), send("GET /a/7", "GET /a/new", "GET /a/old"))
    assert (finding["operation"], finding["at"]) == ("GET /a/{id}", "id")
    assert calls(project) == {"GET /a/{id}": 2, "GET /a/{tag}#new": 1}


@pytest.mark.parametrize(("status", "kinds"), [(307, ["request"]), (308, ["request"]), (303, [])])
def test_a_body_that_a_redirect_sends_on_is_checked_where_it_arrives(project, status, kinds):
    project.server.replies["/old"] = response("", status, ["Location: /new"])
    operation = ANY | {"requestBody": json_content({"type": "integer"})}
    api = description({"/new": {"post": operation, "get": operation}})
    assert findings(project, api, 'post("/old").json(1).send();') == []
    assert [finding["kind"] for finding in findings(project, api, 'post("/old").json("a").send();')] == kinds


@pytest.mark.parametrize(
    ("operation", "advice"),
    [
        ({"responses": {"200 OK": {}}}, "`200 OK` is no status"),
        ({"responses": {"200": {"schema": {}}}}, "`schema` must stand under `content` and a media type"),
        ({"responses": {"200": {"content": {"schema": {}}}}}, "must stand between `content` and `schema`"),
        (ANY | {"requestBody": {"schema": {}}}, "`schema` must stand under `content` and a media type"),
        (
            ANY | {"parameters": [{"name": "a", "in": "query", "type": "integer"}]},
            "must stand under `schema`",
        ),
    ],
)
def test_what_would_check_nothing_where_it_stands_is_a_flaw(project, operation, advice):
    [finding] = findings(project, description({"/a": {"get": operation}}), send("GET /a"))
    assert finding["kind"] == "unchecked"
    assert advice in finding["message"]
