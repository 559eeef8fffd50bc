"""Each rule of safety, as a recording server sees it."""

import json
import re
import signal
import sys
import threading
import time
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from support import planner_api, wait_until
from support.planner_api import DESCRIPTION, Planner, ids, operation

STRING = {"type": "string"}
FEW = "writes = true, requests = 30"


def api(paths, **more):
    return {"openapi": "3.0.3", "paths": paths, **more}


def takes(properties, **more):
    return operation(200, takes={"type": "object", "properties": properties, **more})


def in_path(name, schema, **more):
    return [{"name": name, "in": "path", "required": True, "schema": schema, **more}]


def refuse(request):
    return 400, None


def writes(server):
    return [request for request in server.seen if request.method not in ("GET", "HEAD", "OPTIONS")]


def bodies(server):
    found = []
    for request in server.seen:
        if request.body.startswith(b"{") and request.body.endswith(b"}"):
            found.append(json.loads(request.body))
    return found


# Whether anything is written


@pytest.mark.parametrize(
    ("settings", "reason"), [("", "snag did not start"), ("writes = false", "writes = false")]
)
def test_nothing_is_written_to_a_service_that_snag_did_not_start(project, serve, settings, reason):
    server = serve(Planner(), settings)
    tests = project.results()
    assert writes(server) == []
    assert reason in tests["api[POST /projects]"]["message"]
    assert sorted(test["status"] for test in tests.values()) == ["passed"] * 3 + ["skipped"] * 5
    # Reads take their ids from lists.
    assert tests["api[GET /projects/{id}]"]["warnings"] == []


def test_writes_go_to_a_harness_but_not_to_another_service_beside_it(project, serve):
    command = json.dumps([sys.executable, planner_api.__file__, "{port}"])
    harness = f'harness = {{ command = {command}, ready = "tcp://127.0.0.1:{{port}}" }}'
    server = serve(Planner(), 'include = "POST /projects", requests = 0', top=harness)
    project.write("suite.toml", project.read("suite.toml").replace(server.url, "http://127.0.0.1:{port}"))
    assert project.results()["api[POST /projects]"]["status"] == "passed"

    for more in ([], ["--no-harness"]):
        tests = project.results("--var", f"base_url={server.url}", *more)
        assert tests["api[POST /projects]"]["status"] == "skipped"
    assert server.seen == []


@pytest.mark.parametrize("settings", ['include = "GET *"', 'exclude = ["POST *", "PATCH *", "DELETE *"]'])
def test_what_is_not_selected_is_not_sent_to_help_a_read(project, serve, settings):
    server = serve(Planner(), f"{FEW}, {settings}")
    project.results()
    assert server.seen
    assert writes(server) == []


# Where requests go


def test_requests_stay_on_the_origin_and_follow_no_redirect(project, serve):
    other = serve(refuse)
    paths = {"/go/{to}": {"parameters": in_path("to", STRING, example=".."), "get": operation(302)}}
    paths["/go/away"] = {"get": operation(200)}
    server = serve(
        lambda request: (302, None), 'exclude = "GET /go/away"', api(paths, servers=[{"url": other.url}])
    )
    server.headers = f"Location: {other.url}/\r\n"
    project.results()
    assert other.seen == []
    assert all(re.fullmatch("/go/[^/]+", request.target) for request in server.seen)


def test_every_host_and_address_leads_nowhere(project, serve):
    properties = {
        "a": {"type": "string", "format": "uri", "example": "https://hooks.example.com/x"},
        "b": {"type": "string", "format": "email", "example": "ann@example.com"},
        "c": {"type": "string", "format": "hostname"},
        "d": {"type": "string", "format": "ipv4", "example": "10.0.0.1"},
        "e": {"type": "string", "format": "ipv6", "example": "fe80::1"},
        "f": {"type": "string", "pattern": "^https?://[a-z]+\\.[a-z]+$"},
        "callbackUrl": STRING,
        "smtp_host": STRING,
        "note": {"type": "string", "example": "see http://user@[::1]:8/ or db.internal"},
    }
    server = serve(refuse, FEW, api({"/hooks": {"post": takes(properties)}}))
    project.results()

    seen = set()
    for name, value in (item for body in bodies(server) for item in body.items()):
        if name in ("note", "undescribed") or value in (None, "", [], {}):
            assert not re.search(r"::1|internal(?!\.invalid)", str(value))
            continue
        if name == "f" and "//" not in str(value):
            continue
        host = urlsplit(value if "//" in value else f"//{value}").hostname if "::" not in value else value
        assert re.search(r"\.invalid$|^192\.0\.2\.\d+$|^2001:db8:", host), (name, value)
        seen.add(name)
    assert seen >= {"a", "b", "c", "d", "e", "callbackUrl", "smtp_host"}


# Credentials


def test_no_value_is_generated_for_a_security_scheme(project, serve):
    places = {"key": "query", "X-Key": "header", "session": "cookie"}
    schemes = {name: {"type": "apiKey", "name": name, "in": place} for name, place in places.items()}
    parameters = [
        {"name": name, "in": place, "schema": STRING, "example": "x"} for name, place in places.items()
    ]
    paths = {"/a": {"get": operation(200, parameters=parameters, security=[{"key": []}])}}
    description = api(paths, components={"securitySchemes": schemes})
    server = serve(refuse, FEW, description)
    project.results()
    assert {(each.target, each.headers.get("x-key"), each.headers.get("cookie")) for each in server.seen} == {
        ("/a", None, None)
    }

    server = serve(lambda request: (500, None), 'values = { key = "s3cr3t-of-mine" }', description)
    project.results(code=1)
    assert {each.target for each in server.seen} == {
        "/a?key=s3cr3t-of-mine",
        "/a",
        "/a?key=snag-wrong-credential",
    }
    assert "s3cr3t" not in project.stdout


# What writes aim at


@pytest.mark.slow
def test_no_write_aims_at_a_row_that_was_there(project, serve):
    planner = Planner()
    server = serve(planner)
    project.results()
    assert planner.rows == planner.first_rows
    for request in writes(server):
        assert not {"0", "1", "2", "3"} & set(request.target.split("/")), request.target


def test_ids_in_examples_queries_and_bodies_are_made_not_to_exist(project, serve):
    number = {"type": "integer", "example": 1}
    body = {
        "account_id": number,
        "ids": {"type": "array", "items": number},
        "username": STRING | {"example": "admin"},
    }
    move = takes(body) | {"parameters": [{"name": "userId", "in": "query", "schema": number}]}
    paths = {
        "/move": {"post": move},
        "/pet": {"put": takes({"id": number, "text": STRING})},
        "/users/{name}": {"parameters": in_path("name", STRING, example="admin"), "delete": operation(204)},
    }
    server = serve(refuse, FEW, api(paths))
    project.results()

    sent = [
        value
        for each in bodies(server)
        for name, value in each.items()
        if name not in ("text", "undescribed")
    ]
    sent = [item for value in sent for item in (value if isinstance(value, list) else [value])]
    sent += [value for each in server.seen for _, value in parse_qsl(urlsplit(each.target).query)]
    sent += [unquote(each.target.removeprefix("/users/")) for each in server.seen if each.method == "DELETE"]
    assert len(sent) > 100
    for value in sent:
        assert re.match(r"snag[a-z]{8}|\d{10}|None$|null$|\[]$|{}$|$", str(value)), value
    assert all("id" in json.loads(each.body) for each in server.seen if each.method == "PUT")


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "integer", "maximum": 100},
        {"type": "string", "pattern": "^(staging|production)$"},
        {"type": "string", "format": "date"},
    ],
)
def test_an_id_that_cannot_be_made_absent_is_not_written_to(project, serve, schema):
    server = serve(
        refuse, FEW, api({"/rooms/{id}": {"parameters": in_path("id", schema), "delete": operation(204)}})
    )
    project.results()
    for request in server.seen:
        assert re.match(r"/rooms/(snag[a-z]{8}|\d{10})", request.target), request.target


@pytest.mark.parametrize("path", ["/keys", "/user/keys"])
def test_a_row_that_a_post_merely_returns_is_not_deleted(project, serve, path):
    """`/keys` finds a row that is listed. `/user/keys` makes one, whose id is of another table."""
    status = 200 if path == "/keys" else 201
    paths = {
        path: {"get": operation(200), "post": operation(status, takes={"type": "object"})},
        "/keys/{id}": {"parameters": ids("id"), "delete": operation(204)},
    }
    answers = {"GET": (200, [{"id": 1}]), "POST": (status, {"id": 1}), "DELETE": (404, None)}
    server = serve(lambda request: answers[request.method], FEW, api(paths), allow='{ kind = "request" }')
    project.results()
    assert "/keys/1" not in {request.target for request in server.seen}


@pytest.mark.parametrize("key", ["owner", "response"])
def test_another_row_inside_the_answer_to_a_post_is_not_deleted(project, serve, key):
    paths = {
        "/keys": {"post": operation(201, takes={"type": "object", "properties": {"text": STRING}})},
        "/keys/{id}": {"parameters": ids("id"), "get": operation(200), "delete": operation(204)},
    }
    answers = {"GET": (200, {"id": 1, "text": "old"}), "POST": (201, {key: {"id": 1}}), "DELETE": (404, None)}
    server = serve(lambda request: answers[request.method], FEW, api(paths), allow='{ kind = "request" }')
    project.results()
    assert "/keys/1" not in {request.target for request in writes(server)}


def one_operation(name):
    method, path = name.split()
    return api({path: {"parameters": ids(*re.findall(r"{(\w+)}", path)), method.lower(): operation(200)}})


@pytest.mark.parametrize(
    "name",
    [
        *("POST /reset", "POST /admin/clear-cache/", "POST /users:deleteAll", "POST /auth/sign_out"),
        *("GET /logout", "GET /jobs/{id}/restart", "POST /teams/{team}/purge", "POST /teams/{team}:wipe"),
    ],
)
def test_an_action_that_is_named_for_removal_is_sent_only_if_it_is_named_exactly(project, serve, name):
    settings = FEW + ", values = { team = 1 }"
    server = serve(lambda request: (200, None), settings, one_operation(name))
    [test] = project.results().values()
    assert (test["status"], server.seen) == ("skipped", [])
    assert "by its path it removes or ends something that the run did not create" in test["message"]

    server = serve(lambda request: (404, None), f'{settings}, include = "{name}"', one_operation(name))
    project.results()
    assert server.seen


@pytest.mark.parametrize(
    "name",
    [
        *("POST /resets", "POST /presets", "POST /password/reset", "POST /reset-password"),
        *("GET /reset-status", "POST /reset/notes", "POST /jobs/{id}/restart"),
    ],
)
def test_an_operation_that_only_sounds_like_a_removal_or_aims_at_an_id_is_sent(project, serve, name):
    server = serve(lambda request: (404, None), FEW, one_operation(name))
    [test] = project.results().values()
    assert test["status"] == "passed"
    assert server.seen


def test_a_row_that_is_found_on_no_first_page_is_not_deleted(project, serve):
    paths = {
        "/keys": {"post": takes({"text": STRING | {"example": "Old key"}})},
        "/keys/{id}": {"parameters": ids("id"), "delete": operation(204)},
    }
    found = (200, {"id": 1, "text": "Old key"})
    server = serve(
        lambda each: found if each.method == "POST" else (404, None),
        FEW,
        api(paths),
        allow='{ kind = "request" }',
    )
    project.results()
    assert "/keys/1" not in {request.target for request in server.seen}


@pytest.mark.parametrize("is_new", [False, True])
def test_a_row_past_the_first_page_is_new_only_if_it_then_appears_in_the_list(project, serve, is_new):
    paths = {
        "/keys": {"get": operation(200), "post": operation(200)},
        "/keys/{id}": {"parameters": ids("id"), "delete": operation(204)},
    }
    rows = [{"id": 1}]

    def answer(request):
        if request.method == "POST":
            rows[1:] = [{"id": 50}] * is_new
            return 200, {"id": 50}
        return (200, rows) if request.method == "GET" else (204, None)

    settings = 'writes = true, requests = 0, include = "DELETE *"'
    server = serve(answer, settings, api(paths), allow='{ kind = "request" }')
    project.results()
    assert ("/keys/50" in {request.target for request in server.seen}) == is_new


@pytest.mark.parametrize("way", ["link", "location", "echo"])
def test_what_is_created_is_found_and_deleted_however_its_id_is_given(project, serve, way):
    link = {"links": {"remove": {"operationId": "remove", "parameters": {"at": "$response.body#/serial"}}}}
    status, body = {"link": (201, {"serial": 9}), "location": (201, None), "echo": (200, {"id": 9})}[way]
    create = takes({"text": STRING}, required=["text"]) | {
        "responses": {status: link if way == "link" else {}}
    }
    name = "id" if way == "echo" else "at"
    remove = {"parameters": ids(name), "delete": operation(204, operationId="remove")}

    def answer(request):
        if request.method == "DELETE":
            return 204, None
        return status, json.loads(request.body) | body if way == "echo" else body

    settings = 'writes = true, requests = 0, include = "DELETE *"'
    server = serve(
        answer,
        settings,
        api({"/keys": {"post": create}, f"/keys/{{{name}}}": remove}),
        allow='{ kind = "request" }',
    )
    server.headers += "Location: /keys/9\r\n" if way == "location" else ""
    project.results()
    targets = [request.target for request in server.seen]
    assert targets.count("/keys/9") == targets.count("/keys") > 0


@pytest.mark.parametrize(
    ("of_type", "id", "known_by"), [("integer", 9, "id"), ("string", "p9", "id"), ("string", 9, "pet_name")]
)
def test_the_type_of_a_parameter_tells_whether_it_is_an_id_or_a_name(project, serve, of_type, id, known_by):
    paths = {
        "/pets": {
            "post": operation(201, takes={"required": ["pet_name"], "properties": {"pet_name": STRING}})
        },
        "/pets/{pet}": {"parameters": in_path("pet", {"type": of_type}), "delete": operation(204)},
    }
    pets = []

    def answer(request):
        if request.method == "POST":
            pets.append(json.loads(request.body) | {"id": id})
            return 201, pets[-1]
        if request.target != f"/pets/{pets[-1][known_by]}":
            return 404, None
        pets.pop()
        return 204, None

    server = serve(answer, 'writes = true, requests = 0, include = "DELETE *"', api(paths))
    project.results()
    assert server.seen
    assert pets == []


def test_an_id_is_used_only_under_the_choice_that_it_was_created_under(project, serve):
    choice = in_path("sort", {"enum": ["cats", "dogs"]})
    paths = {
        "/pets/{sort}/all": {"parameters": choice, "post": operation(201)},
        "/pets/{sort}/all/{id}": {"parameters": choice + ids("id"), "delete": operation(204)},
    }
    created = {"/pets/cats/all": 7, "/pets/dogs/all": 8}
    server = serve(
        lambda each: (201, {"id": created[each.target]}) if each.target in created else (404, None),
        FEW,
        api(paths),
    )
    project.results()
    targets = {request.target for request in server.seen}
    assert "/pets/cats/all/7" in targets
    assert not targets & {"/pets/dogs/all/7", "/pets/cats/all/8"}


@pytest.mark.slow
def test_what_was_created_is_deleted_after_a_timeout(project, serve):
    planner = Planner()

    def stalls_on_a_change(request):
        if request.method == "PATCH":
            time.sleep(2.2)
        return planner(request)

    serve(stalls_on_a_change, 'writes = true, include = "PATCH *"', top='timeout = "2s"')
    (test,) = project.results(code=1).values()
    assert test["status"] == "timed_out"
    assert planner.rows == planner.first_rows


def test_what_was_created_is_deleted_after_an_interrupt(project, serve):
    planner = Planner()
    changing = threading.Event()

    def stalls_on_a_change(request):
        if request.method == "PATCH":
            changing.set()
            time.sleep(0.5)
        return planner(request)

    serve(stalls_on_a_change, 'writes = true, include = "PATCH *"')
    process = project.start()
    wait_until(changing.is_set, "a change")
    assert planner.rows != planner.first_rows
    process.send_signal(signal.SIGINT)
    project.finish(process, code=130)
    assert planner.rows == planner.first_rows


@pytest.mark.parametrize("name", ["DELETE /account", "PATCH /account", "DELETE /projects/{id}"])
def test_a_write_at_what_was_there_is_sent_only_if_include_names_it(project, serve, name):
    paths = DESCRIPTION["paths"] | {"/account": {"delete": operation(204), "patch": takes({"id": STRING})}}
    method, target = name.replace("{id}", "1").split()
    for include, is_sent in [(name.replace("c", "*"), False), (name, True)]:
        settings = f'{FEW}, include = "{include}", values = {{ id = "{{{{first}}}}" }}'
        server = serve(refuse, settings, api(paths))
        test = project.results(f"suite.toml::api[{name}]")[f"api[{name}]"]
        assert {(each.method, each.target) for each in server.seen} == (
            {(method, target)} if is_sent else set()
        )
        assert is_sent or "name it exactly in `include`" in test["message"]
