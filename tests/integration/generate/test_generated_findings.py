"""What generated tests find, with default settings, in an API that has one fault at a time."""

import re
import textwrap
from urllib.parse import parse_qsl, urlsplit

import pytest

from support import shop_api
from support.planner_api import DESCRIPTION, TOKEN, Planner, content, operation

LIST, CREATE = "GET /projects", "POST /projects"
TASK = "/projects/{project}/tasks/{taskId}"

# The fault, the operation whose test finds it, and the finding's kind and place.
FAULTS = [
    ("upper_bound", LIST, "server_error", "limit"),
    ("past_lower_bound", LIST, "server_error", "limit"),
    ("drop", LIST, "server_error", "limit"),
    ("least_length", CREATE, "server_error", "title"),
    ("past_most_length", CREATE, "server_error", "title"),
    ("enum_value", CREATE, "server_error", "colour"),
    ("optional_present", CREATE, "server_error", "archived"),
    ("null", CREATE, "server_error", "note"),
    ("empty_string", CREATE, "server_error", "note"),
    ("long_string", CREATE, "server_error", "note"),
    ("empty_array", CREATE, "server_error", "tags"),
    ("long_array", CREATE, "server_error", "tags"),
    ("outside_ascii", CREATE, "server_error", "title"),
    ("end_of_integers", CREATE, "server_error", "budget"),
    ("leap_day", CREATE, "server_error", "start"),
    ("wrong_type", CREATE, "server_error", "budget"),
    ("missing_required", CREATE, "server_error", "title"),
    ("pattern", CREATE, "server_error", "code"),
    ("malformed", CREATE, "server_error", ""),
    ("form", CREATE, "server_error", ""),
    ("two_fields", CREATE, "server_error", "colour"),
    ("absent_id", "GET /projects/{id}", "server_error", "id"),
    ("read_after_change", f"PATCH {TASK}", "server_error", "rank"),
    ("deleted", f"DELETE {TASK}", "deleted", ""),
    ("deleted_after_change", f"DELETE {TASK}", "deleted", ""),
    ("lost", "POST /projects/{project}/tasks", "lost", ""),
    ("no_auth", LIST, "auth", ""),
    ("any_token", LIST, "auth", ""),
    ("lax", LIST, "request", "limit"),
    ("status", LIST, "status", ""),
    ("content_type", LIST, "content_type", ""),
    ("header", LIST, "header", "X-Total"),
    ("body", f"GET {TASK}", "body", "id"),
    ("null_id", f"GET {TASK}", "null", "id"),
]


def run_one(project, name, code):
    return project.results(f"suite.toml::api[{name}]", code=code)[f"api[{name}]"]


def keep_as_test(project, serve, test):
    script = re.search(r"to keep it as a test:\n((?:    .*\n)+)", test["message"])[1]
    project.write("kept.snag", textwrap.dedent(script))
    project.write("suite.toml", f'{serve.head}\n[[test]]\nid = "kept"\nfile = "kept.snag"\n')


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "name", "kind", "at"), FAULTS, ids=[row[0] for row in FAULTS])
def test_a_fault_is_found_once_and_its_script_repeats_it(project, serve, fault, name, kind, at):
    api = Planner(fault)
    server = serve(api)
    test = run_one(project, name, 1)
    assert [(found["kind"], found["at"]) for found in test["findings"]] == [(kind, at)], test["message"]
    assert "curl " in test["message"]
    assert TOKEN not in project.stdout

    keep_as_test(project, serve, test)
    assert "warning" not in project.run("check") + project.stderr
    assert project.results(code=1)["kept"]["status"] == "failed"

    api.faults.clear()
    server.headers = api.headers()
    assert project.results()["kept"]["status"] == "passed"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_a_correct_api_has_no_finding_and_is_left_as_it_was(project, serve, seed):
    api = Planner()
    serve(api)
    tests = project.results("--seed", str(seed))
    assert [(test["status"], test["warnings"]) for test in tests.values()] == [("passed", [])] * 8
    assert api.rows == api.first_rows


def test_one_finding_does_not_hide_the_next_and_each_is_shrunk(project, serve):
    serve(Planner("enum_value", "leap_day", "outside_ascii"))
    test = run_one(project, CREATE, 1)
    assert sorted(found["at"] for found in test["findings"]) == ["colour", "start", "title"]
    assert re.search(r'\.body\(`\{"title":"[^\x00-\x7f]"\}`\)', test["message"])


def test_a_flaw_that_keeps_a_response_from_being_checked_is_found(project, serve):
    broken = operation(200) | {"responses": {"200": content({"$ref": "#/components/schemas/Gone"})}}
    serve(Planner(), api=DESCRIPTION | {"paths": {"/projects": {"get": broken}}})
    test = run_one(project, LIST, 1)
    assert [found["kind"] for found in test["findings"]] == ["unchecked"]
    assert "#/components/schemas/Gone" in test["message"]
    keep_as_test(project, serve, test)
    assert project.results(code=1)["kept"]["findings"][0]["kind"] == "unchecked"


def test_no_request_leaves_its_operation_so_none_is_to_an_undescribed_one(project, serve):
    """That is why no fault has the kind `operation`."""
    name = [{"name": "name", "in": "path", "required": True, "schema": {"type": "string"}, "example": "a/b"}]
    paths = {"/files/{name}": {"get": operation(200, parameters=name)}}
    server = serve(lambda request: (200, None), api={"openapi": "3.0.3", "paths": paths})
    assert run_one(project, "GET /files/{name}", 0)["findings"] == []
    assert "/files/a%2Fb" in {request.target for request in server.seen}


@pytest.mark.parametrize(
    ("fault", "name", "kind", "at"),
    [
        ("form_bound", "POST /customer", "server_error", "age"),
        ("absent_reference", "POST /orders", "server_error", "customerId"),
        ("deleted", "DELETE /orders/{orderId}", "deleted", ""),
        ("second_action", "POST /orders/{orderId}/pay", "server_error", ""),
        ("action_bound", "POST /orders/{orderId}/pay", "server_error", "tip"),
        ("lost_note", "POST /notes", "lost", ""),
        ("lost_flag", "PUT /flags/{key}", "lost", ""),
    ],
)
def test_a_fault_is_found_in_an_api_of_other_habits(project, serve, fault, name, kind, at):
    api = shop_api.Shop(fault)
    serve(api, "writes = true, requests = 0", shop_api.DESCRIPTION)
    test = run_one(project, name, 1)
    assert [(found["kind"], found["at"]) for found in test["findings"]] == [(kind, at)], test["message"]

    keep_as_test(project, serve, test)
    assert "warning" not in project.run("check") + project.stderr
    assert project.results(code=1)["kept"]["status"] == "failed"
    api.fault = ""
    assert project.results()["kept"]["status"] == "passed"


@pytest.mark.slow
def test_a_correct_api_of_other_habits_has_no_finding_and_is_left_as_it_was(project, serve):
    api = shop_api.Shop()
    serve(api, "writes = true, requests = 20", shop_api.DESCRIPTION)
    tests = project.results()
    assert [test["status"] for test in tests.values()] == ["passed"] * 17
    # One request finds the note that was there, and snag cannot tell whether it made it.
    assert [name for name, test in tests.items() if test["warnings"]] == ["api[POST /notes]"]
    assert api.rows == shop_api.Shop().rows


def test_a_habit_is_said_once_in_each_test_and_once_for_the_run(project, serve):
    numbers = [
        {"name": name, "in": "query", "schema": {"type": "integer"}} for name in ("page", "size", "skip")
    ]
    paths = {path: {"get": operation(200, parameters=numbers)} for path in ("/a", "/b")}
    serve(lambda request: (200, None), api={"openapi": "3.0.3", "paths": paths})
    for test in project.results(code=1).values():
        (found,) = test["findings"]
        assert all(name in found["message"] for name in ("page", "size", "skip", "; likewise at "))
        assert (found["kind"], found["at"]) == ("request", "")
        assert len(test["exchanges"]) == 1

    causes = project.run(code=1).partition("findings, by cause:")[2].partition("coverage of")[0]
    assert re.fullmatch(
        r"\s+request: the service accepts a query parameter that breaks its `type`\n    in 2 tests, from .*\s+",
        causes,
    )


def test_the_items_of_an_array_get_boundaries_though_only_an_empty_one_is_accepted(project, serve):
    def answer(request):
        if request.body == b'{"files":[""]}':
            return 500, None
        return (200 if request.body == b'{"files":[]}' else 400), None

    files = {"type": "array", "items": {"type": "string"}}
    takes = {"type": "object", "required": ["files"], "properties": {"files": files}}
    api = {"openapi": "3.0.3", "paths": {"/contents": {"post": operation(200, takes=takes)}}}
    server = serve(answer, "writes = true, requests = 0", api)
    [found] = run_one(project, "POST /contents", 1)["findings"]
    assert found["message"] == "the service answered 500, which depends on files"
    # The base of the boundaries was the empty array, since it came before them.
    sent = [request.body for request in server.seen]
    assert sent.index(b'{"files":[]}') < sent.index(b'{"a":')


def test_a_read_gets_its_boundaries_beside_the_other_parameters_that_the_service_accepts(project, serve):
    def answer(request):
        query = dict(parse_qsl(urlsplit(request.target).query))
        if "team" in query:
            return 404, None
        return (500 if "q" in query and query.get("page") == str(2**63 - 1) else 200), None

    types = {"team": "string", "q": "string", "label": "string", "page": "integer"}
    parameters = [{"name": name, "in": "query", "schema": {"type": kind}} for name, kind in types.items()]
    api = {"openapi": "3.0.3", "paths": {"/search": {"get": operation(200, parameters=parameters)}}}
    serve(answer, "requests = 0", api, allow='{ kind = "request" }')
    [found] = run_one(project, "GET /search", 1)["findings"]
    assert found["message"] == "the service answered 500, which depends on q, page"


def test_an_empty_value_is_tried_before_a_plain_one_uses_up_what_works_only_once(project, serve):
    forks = []

    def answer(request):
        if forks or not re.fullmatch(rb'{"title":"[a-z]*"}', request.body):
            return 400, None
        if request.body == b'{"title":""}':
            return 500, None
        forks.append(request.body)
        return 200, None

    takes = {"type": "object", "properties": {"title": {"type": "string"}, "team": {"type": "string"}}}
    api = {"openapi": "3.0.3", "paths": {"/forks": {"post": operation(200, takes=takes)}}}
    serve(lambda request: (409, None) if request.body == b"{}" else answer(request), "writes = true", api)
    [found] = run_one(project, "POST /forks", 1)["findings"]
    assert found["message"] == "the service answered 500, which depends on title"


def test_a_post_that_takes_no_body_is_sent_a_broken_form_too(project, serve):
    api = {"openapi": "3.0.3", "paths": {"/ping": {"post": operation(200)}}}
    serve(lambda request: (500 if "content-type" in request.headers else 200, None), api=api)
    assert "depends on (a multipart form with no boundary)" in run_one(project, "POST /ping", 1)["message"]


def test_a_form_whose_fields_are_all_left_out_is_still_sent_as_a_form(project, serve):
    upload = shop_api.operation(
        parameters=[{"name": "file", "in": "formData", "type": "file"}], consumes=["multipart/form-data"]
    )

    def answer(request):
        is_form = "boundary=" in request.headers.get("content-type", "")
        return (500 if is_form and b"name=" not in request.body else 400), None

    serve(answer, api={"swagger": "2.0", "paths": {"/files": {"post": upload}}})
    assert [found["kind"] for found in run_one(project, "POST /files", 1)["findings"]] == ["server_error"]


@pytest.mark.parametrize("source", ["/users/search", "/staff"])
def test_a_read_takes_its_id_from_a_search_or_from_a_list_of_the_same_parameter(project, serve, source):
    by_login = shop_api.under("login", "string", get=shop_api.operation())
    paths = {"/users/{login}": by_login, "/staff/{login}": by_login, source: {"get": shop_api.operation()}}
    answers = {source: (200, {"data": [{"login": "ann"}]}), "/users/ann": (200, {})}
    serve(lambda request: answers.get(request.target, (404, None)), api={"swagger": "2.0", "paths": paths})
    assert run_one(project, "GET /users/{login}", 0)["warnings"] == []


def test_the_refusal_of_a_missing_login_need_not_be_described(project, serve):
    serve(Planner(), api=DESCRIPTION | {"paths": {"/projects": {"get": {"responses": {"200": {}}}}}})
    assert run_one(project, LIST, 0)["warnings"] == []


def test_allow_takes_the_new_kinds(project, serve):
    serve(Planner("upper_bound", "no_auth"), allow='{ kind = "server_error", at = "limit" }')
    assert [found["kind"] for found in run_one(project, LIST, 1)["findings"]] == ["auth"]


def test_an_undescribed_refusal_is_a_warning(project, serve):
    serve(Planner("undescribed_refusal"))
    assert run_one(project, LIST, 0)["warnings"] == [
        "the description lacks these statuses, with which it refused requests: 422"
    ]


def test_an_operation_that_never_succeeds_is_a_warning_that_names_values(project, serve):
    serve(lambda request: (404, None))
    (warning,) = run_one(project, "GET /projects/{id}", 0)["warnings"]
    assert "never answered 2xx, only 404" in warning
    assert "`values`" in warning


def test_an_operation_that_wants_a_login_is_a_warning_that_says_how_to_sign_in(project, serve):
    serve(lambda request: (401, None))
    assert "sign in with `http_defaults`" in run_one(project, "GET /projects/{id}", 0)["warnings"][-1]


def test_a_service_that_is_not_there_is_no_finding(project, serve):
    server = serve(Planner())
    server.shutdown()
    server.server_close()
    test = run_one(project, LIST, 1)
    assert test["message"].startswith("request failed: GET")
    assert test["findings"] == []


def test_the_requests_are_the_same_on_every_run_until_the_seed_changes(project, serve):
    server = serve(Planner())
    runs = []
    for arguments in ([], [], ["--seed", "5"]):
        project.results(f"suite.toml::api[{CREATE}]", *arguments)
        runs.append([request.body for request in server.seen if request.method == "POST"])
        server.seen.clear()
    assert runs[0] == runs[1] != runs[2]
