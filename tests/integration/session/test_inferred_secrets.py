"""A value that is masked in one place is masked in all, and masking does not ruin a failure."""

import base64
import gzip
import hmac
import json

import pytest

from support import response
from support.harness import SERVE, SERVICE, harness

SECRET = "Zq81-x7Lw-02mK"
JSON = ["Content-Type: application/json"]
GET = "let res = get(base_url).send();\n"
SHOW = 'print(read_text("s.txt"));'


def printed(project, script, *arguments, top="", files=None):
    """What becomes of the secret when a script prints it, having got it by no sensitive name."""
    return project.passes(script + SHOW, *arguments, top=top, files={"s.txt": SECRET, **(files or {})})[-1]


@pytest.mark.parametrize(
    "name",
    [
        "access_token",
        "private_key",
        "accessKey",
        "SECRET_KEY",
        "jwt",
        "session_id",
        "sessionId",
        "passphrase",
        "pwd",
        "pat",
        "otp",
        "auth",
        "authorization",
        "password_confirmation",
        "PW",
        "passwd",
        "signature",
        "credential",
        "clientSecret",
        "apikey",
        "secrets",
        "apiKeys",
        "refresh_tokens",
        "tokens",
        "device_tokens",
        "password_for_user",
        "apiKeyOfUser",
    ],
)
def test_a_member_with_a_sensitive_name_is_a_secret(project, server, name):
    server.replies["/"] = response(json.dumps({"a": [{name: SECRET}]}))
    assert printed(project, GET) == "***"


@pytest.mark.parametrize(
    "name",
    [
        "token_type",
        "token_count",
        "pass_rate",
        "tokenExpiresAt",
        "auth_url",
        "password_length",
        "path",
        "author",
        "key",
        "max_tokens",
        "token_type_for_user",
        "keys",
    ],
)
def test_a_member_that_describes_a_secret_is_none(project, server, name):
    server.replies["/"] = response(json.dumps({name: SECRET}))
    assert printed(project, GET) == SECRET


@pytest.mark.parametrize(
    "reply",
    [
        response(headers=[f"Set-Cookie: sid={SECRET}; Path=/"]),
        response(headers=[f'Set-Cookie: sid="{SECRET}"']),
        response(headers=[f"X-Shop-Key: {SECRET}"]),
        response(headers=[f"Link: </next?sig={SECRET}>; rel=next"]),
        response(status=302, headers=["Location: /next", f"Set-Cookie: sid={SECRET}; Path=/other"]),
        response(status=302, headers=[f"Location: /next?key={SECRET}"]),
        response(f"<r><aws:SecretAccessKey>\n {SECRET}\n</aws:SecretAccessKey></r>"),
        response(f"<Password><![CDATA[{SECRET}]]></Password>"),
        response(f"<auth><kind>a</kind><code>{SECRET}</code></auth>"),
        response(f'<login user="a" password="{SECRET}"/>'),
        response(f"access_token={SECRET}&scope=a"),
        response(json.dumps({"credentials": {"type": "a", "codes": [SECRET]}})),
        response(json.dumps({"echo": json.dumps({"token": SECRET})})),
        response('{"token": "' + SECRET.replace("Z", "\\u005a") + '"}'),
        response(
            json.dumps({"token": SECRET}).encode("utf-16"),
            headers=["Content-Type: text/plain; charset=utf-16"],
        ),
        response(json.dumps({"padding": "." * 3_000_000, "token": SECRET})),
        response(json.dumps({"auth": [{"type": "a"}, SECRET]})),
        response(json.dumps({"credentials": {"url": f"https://files.test/a?sig={SECRET}"}})),
        response(json.dumps({"credentials": {"uri": f"postgres://shop:{SECRET}@db.test/shop"}})),
        response(json.dumps({"database": f"postgres://shop:{SECRET}@db.test/shop"})),
        response(json.dumps({"echo": {"Cookie": SECRET}})),
        response('{"t\\u006fken": "' + SECRET + '"}'),
        response(f"t%6Fken={SECRET}"),
        response(f"&lt;t&#111;ken&gt;{SECRET}&lt;/t&#111;ken&gt;"),
        response(
            b'{"to\x1b(Jken": "' + SECRET.encode() + b'"}',
            headers=["Content-Type: text/plain; charset=iso-2022-jp"],
        ),
        response(f'<login token = "{SECRET}"/>'),
        response(f'<form><input type="hidden" value="{SECRET}" name="csrf_token"></form>'),
        response(f"<meta name=csrf-token content='{SECRET}'>"),
        response(json.dumps({"database": f"Server=a;Password={SECRET};Encrypt=true"})),
        response(status=302, headers=[f"Location: /next;jsessionid={SECRET}?a=1"]),
        response(json.dumps({"query": f'mutation {{ login(user: "a", password: "{SECRET}") }}'})),
        response(f"\r\n--b\r\nContent-Disposition: form-data; name=password\r\n\r\n{SECRET}\r\n--b--\r\n"),
        response(headers=[f"X-Auth: Bearer {SECRET}"]),
        response(
            json.dumps({"authorization": "Basic " + base64.b64encode(f"a>?:{SECRET}".encode()).decode()})
        ),
        response(json.dumps([{"name": "password", "value": SECRET}])),
        response(json.dumps({"key": "stripe_key", "meta": {"value": 1}, "type": "}", "value": SECRET})),
        response(json.dumps({"Value": SECRET, "note": 'a "{', "Name": "db/password"}, indent=2)),
        response(json.dumps({"name": "Authorization", "value": [f"Bearer {SECRET}"]})),
        response(f'<add key="password" value="{SECRET}"/>'),
        response(f'<param name="password">{SECRET}</param>'),
        response(f"<p><name>db.password</name>\n<value>{SECRET}</value></p>"),
        response(f"<password> <!-- a > b --><?hint?>\n{SECRET}</password>"),
        response(f"<auth><code><!-- c -->{SECRET}</code></auth>"),
        response(json.dumps({"clone": f"https://{SECRET}@git.test/a"})),
        response(json.dumps({"authorization": f"Token token={SECRET}"})),
        response(json.dumps({"authorization": f'OAuth realm="a", oauth_token="{SECRET}"'})),
        response(json.dumps({"authorization": "Basic " + base64.b64encode(f"{SECRET}:".encode()).decode()})),
        response(json.dumps({"tokens": [SECRET]})),
        response(json.dumps({"token": SECRET}), 302, ["Location: /next"]),
        response(
            gzip.compress(f"token={SECRET}".encode()), 302, ["Location: /next", "Content-Encoding: gzip"]
        ),
        response(f"db:\n  password: {SECRET}\nuser: ann\n"),
        response(f"A=1\nexport STRIPE_KEY={SECRET}\n"),
        response(f"bad password={SECRET} for ann"),
        response(json.dumps({"headers": [["authorization", f"Bearer {SECRET}"]]})),
        response(json.dumps({"echo": {"X-Shop-Key": SECRET}})),
    ],
    ids=range(55),
)
def test_whatever_a_response_names_is_a_secret_though_it_is_never_shown(project, server, reply):
    server.replies["/"] = reply
    assert (
        printed(project, "get(base_url).send(); for n in 0..60 { get(`${base_url}/other`).send(); }") == "***"
    )


@pytest.mark.parametrize("form", ["human", "json", "junit", "html"])
@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("assert_eq(get(base_url).send().json(), #{});", "access_token: unexpected"),
        ('assert_contains(get(base_url).send().header("set-cookie"), "Secure");', "sid=***"),
        ("post(base_url).json(#{ input: db_password }).send(); fail(db_password);", "Runtime error: ***"),
    ],
    ids=["member", "cookie", "variable"],
)
def test_a_failures_message_masks_what_is_inferred(project, server, script, message, form):
    body = json.dumps({"access_token": "token-7Hq2-Lm90"})
    server.replies["/"] = response(body, headers=["Set-Cookie: sid=cookie-7Hq2-Lm90"])
    project.suite(t=script)
    report = project.run("-f", form, "--var", "db_password=variable-7Hq2-Lm90", code=1)
    assert message in report
    assert "7Hq2" not in report


def test_text_that_only_resembles_a_field_stays_readable(project, server):
    body = '{"a":"sorry, password: ","b":"token == \'kept\'","c":"<input name=\'city\' value=\'Bern\'>"}'
    server.replies["/"] = response(body)
    assert project.passes(GET + "print(res.text);") == [body]


def test_large_bodies_are_searched_when_too_many_have_piled_up(project, server):
    server.replies["/"] = response(json.dumps({"padding": "." * 400_000, "token": SECRET}))
    server.replies["/other"] = response("." * 400_000)
    script = "get(base_url).send(); for n in 0..60 { get(`${base_url}/other`).send(); }"
    assert printed(project, script, "--max-memory", "16MiB") == "***"


def test_an_event_far_into_a_stream_is_searched(project, server):
    server.replies["/"] = response("data: x\n\n" * 10000 + f"data: {json.dumps({'token': SECRET})}\n\n")
    assert printed(project, "get(base_url).events();") == "***"


@pytest.mark.parametrize(
    ("request_", "shown"),
    [
        ('query("key", s)', "***"),
        ('query("sig", s)', "***"),
        ('header("x-shop-key", s)', "***"),
        ('cookie("sid", s)', "***"),
        ("form(#{ pwd: s })", "***"),
        ('part("otp", s)', "***"),
        ("form(#{ key: s })", SECRET),
        ('header("idempotency-key", s)', SECRET),
        ('header("sec-websocket-key", s)', SECRET),
    ],
)
def test_the_names_in_a_request_decide(project, server, request_, shown):
    server.replies["/"] = response()
    assert printed(project, f'let s = read_text("s.txt"); post(base_url).{request_}.send();') == shown


def test_a_variable_with_a_sensitive_name_is_a_secret_from_any_source(project):
    assert printed(project, "let a = api_key;", "--var", f"api_key={SECRET}") == "***"
    assert printed(project, 'let stripe_key = read_text("s.txt");') == "***"
    assert printed(project, 'let db = #{ login: #{ password: read_text("s.txt") } };') == "***"
    files = {"e.toml": f'[variables]\ndb = {{ host = "h", password = "{SECRET}" }}'}
    assert printed(project, "let a = db.host;", "--env-file", "e.toml", files=files) == "***"
    assert (
        printed(project, "", top='before_all = "a.snag"', files={"a.snag": 'let jwt = read_text("s.txt");'})
        == "***"
    )
    project.suite(t=(SHOW, f'cases = [{{ name = "c", passphrase = "{SECRET}" }}]'))
    assert project.results()["t[c]"]["output"] == ["***"]


def test_keys_of_data_and_the_working_directory_are_no_secrets(project):
    assert printed(project, 'let key = read_text("s.txt"); let sort_key = key;') == SECRET
    project.env["PWD"] = SECRET
    assert printed(project, 'env("PWD");') == SECRET


def test_what_before_all_met_is_a_secret_of_the_suite(project, server):
    server.replies["/"] = response(json.dumps({"padding": "." * 100_000, "token": SECRET}))
    assert (
        printed(project, "", top='before_all = "a.snag"', files={"a.snag": "get(base_url).send();"}) == "***"
    )


def test_secrets_takes_a_path_or_an_environment_variable(project):
    project.suite('secrets = ["db.pins.1"]', t=("print(db);", 'variables.db = { pins = ["1111", "2222"] }'))
    assert project.results()["t"]["output"] == ['#{"pins": ["1111", "***"]}']
    project.env["LICENCE"] = SECRET
    assert printed(project, "", top='secrets = ["LICENCE"]') == "***"


def test_scripts_see_real_values_in_caught_errors(project, server, closed_port):
    server.replies["/"] = response(json.dumps({"token": SECRET}), 500, [f"X-Token: {SECRET}"])
    script = f"""let s = secret(read_text("s.txt"));
        {GET}
        for action in [|| assert_eq(s, 1), || assert_ok(res), || assert_header(res, "x-token", "other"),
                       || get("http://127.0.0.1:{closed_port}").query("token", s).send()] {{
            assert_contains(assert_throws(action), s);
        }}"""
    project.passes(script, files={"s.txt": SECRET})


def test_a_list_under_a_sensitive_name_in_a_refusal_is_shown(project, server):
    server.replies["/"] = response(
        '{"password": ["too short"], "token": {"error": "has expired"}}', 422, JSON
    )
    project.suite(t=GET + "let body = res.json(); print(body); assert_ok(res);")
    test = project.results(code=1)["t"]
    for shown in [test["message"], test["output"][0], test["exchanges"][0]["response"]["body"]]:
        assert '["too short"]' in shown
        assert "has expired" in shown


def test_a_plain_word_is_masked_only_where_it_is_a_credential(project, server):
    server.replies["/admin/users"] = response('{"role": "admin", "build": "latest test"}', 500, JSON)
    script = """get(base_url).bearer("test").send();
        let res = get(`${base_url}/admin/users`).header("authorization", basic("admin", "admin")).send();
        print("password: admin, Bearer test, a test");
        assert_ok(res);"""
    project.suite(t=script)
    test = project.results(code=1)["t"]
    assert test["exchanges"][1]["url"].endswith("/admin/users")
    assert '{"role": "admin", "build": "latest test"}' in test["message"]
    assert test["output"] == ["password: ***, ***, a test"]
    assert not any(word in json.dumps(test["exchanges"]) for word in ["Bearer test", "YWRtaW46YWRtaW4"])


@pytest.mark.parametrize(
    "assertion", ['assert_eq(res.json().password, "")', 'assert_eq(res.json(), #{ password: "" })']
)
def test_a_plain_word_is_masked_in_an_assertion_on_its_name(project, server, assertion):
    server.replies["/"] = response('{"password": "zebra"}')
    assert 'expected "", got "***"' in project.fails(f"{GET}{assertion};")


def test_a_plain_word_that_the_user_marked_is_masked_everywhere(project):
    assert project.passes('secret("test"); print("latest");') == ["la***"]


@pytest.mark.parametrize(
    ("actual", "note"),
    [
        ('"abc-123456"', "(expected a string of 9 characters, got a string of 10 characters)"),
        ('"abc-54321"', "(each is a string of 9 characters, but they differ)"),
        ("123456", "(expected a string of 9 characters, got an integer of 6 characters)"),
    ],
)
def test_a_difference_between_masked_values_says_how_they_differ(project, actual, note):
    script = f'assert_eq(#{{ a: secret({actual}), b: 1 }}, #{{ a: secret("abc-12345"), b: 2 }});'
    assert f" {note}\n  b: expected 2, got 1" in project.fails(script)
    assert note not in project.fails(script, "--show-secrets")


def test_the_log_of_a_service_is_masked_with_the_secrets_of_other_tests_too(project, server):
    lines = f"issued {SECRET} to ann\nlogin pwd=hunter ok\nAuthorization: Bearer abc\n{{'token': 'xy'}}\n"
    project.write("lines", lines)
    command = "while :; do cat lines; sleep 0.05; done"
    project.suite(harness(command), a=f'secret("{SECRET}");', b="sleep_ms(500); throw 1;")
    log = project.results("-j", "1", code=1)["b"]["service_log"]
    assert set(log) == {"issued *** to ann", "login pwd=*** ok", "Authorization: ***", "{'token': '***'}"}


@pytest.mark.parametrize("ends", [False, True], ids=["under a test", "when the service ends"])
def test_colours_in_the_log_of_a_service_do_not_part_a_secret_from_its_name(project, ends):
    project.write("lines", f"\x1b[1;31mERR\x1b[m \x1b[2mtoken\x1b[0m=\x1b[1m{SECRET}\x1b[0m\n")
    if ends:
        project.suite(harness("cat lines; exit 3", ready="http://127.0.0.1:{port}/"), t="")
        project.results(code=2)
        log = project.summary["errors"][0]["output"]
    else:
        project.suite(harness("while :; do cat lines; sleep 0.05; done"), t="sleep_ms(400); throw 1;")
        log = project.results(code=1)["t"]["service_log"]
    assert set(log) == {"ERR token=***"}


def stored(project):
    return json.loads(project.read("snapshots/suite/t/s.json"))


def test_a_snapshot_stores_a_mask_for_what_is_inferred(project, server):
    script = GET + 'assert_snapshot("s", res.json());'
    server.replies["/"] = response(
        json.dumps({"token": SECRET, "link": f"/a/{SECRET}", "otp": 1234, "pw": ""})
    )
    project.passes(script, "--update-snapshots")
    assert stored(project) == {"token": "***", "link": "/a/***", "otp": "***", "pw": ""}
    server.replies["/"] = response(json.dumps({"token": "other-1", "link": "/a/other-1", "otp": 7, "pw": ""}))
    project.passes(script)
    server.replies["/"] = response(json.dumps({"token": "", "link": "/b/other-1", "otp": None, "pw": ""}))
    assert "3 differences" in project.fails(script)


def test_a_snapshot_that_holds_the_real_value_passes_against_that_value_alone(project, server):
    script = 'get(base_url).bearer("test").send();' + GET + 'assert_snapshot("s", res.json());'
    files = {
        "snapshots/suite/t/s.json": json.dumps({"token": SECRET, "otp": 1234, "note": f"la*** {SECRET}"})
    }
    server.replies["/"] = response(json.dumps({"token": SECRET, "otp": 1234, "note": f"latest {SECRET}"}))
    project.passes(script, files=files)
    server.replies["/"] = response(json.dumps({"token": "other-1", "otp": 4321, "note": "latest other-1"}))
    message = project.fails(script, files=files)
    assert "3 differences" in message
    assert not any(value in message for value in ["other-1", "4321"])


def test_a_snapshot_stores_a_stand_in_for_the_port_of_a_harness(project):
    top = harness(SERVE, ready="http://127.0.0.1:{port}/")
    test = ('assert_snapshot("s", [url]);', 'variables = { url = "http://127.0.0.1:{port}/a" }')
    project.suite(top, {"service.py": SERVICE}, t=test)
    project.run("--update-snapshots")
    assert stored(project) == ["http://127.0.0.1:{port}/a"]
    project.run()


def test_a_snapshot_that_cannot_be_masked_again_is_deleted_and_fails_its_test(project):
    message = project.fails('assert_snapshot("s", [123456]); secret(123456);', "--update-snapshots")
    assert (
        "snapshots/suite/t/s.json holds a value that became secret after it was taken, and is deleted"
        in message
    )
    assert not (project.dir / "snapshots/suite/t/s.json").exists()


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("base_ulr", "; did you mean `base_url`?"),
        ("db.pasword", "; did you mean `password`?"),
        ("SHOP_KYE", "; did you mean `SHOP_KEY`?"),
        ("unheard_of", ""),
    ],
)
def test_a_name_in_secrets_that_means_nothing_is_an_error(project, name, ending):
    project.env["SHOP_KEY"] = "x"
    project.suite(f'secrets = ["{name}"]', t=("print(db);", 'variables.db.password = "x"'))
    for command in ["run", "check"]:
        text = project.run(command, code=2) + project.stderr
        assert (
            f"`{name}` in `secrets` is no variable, no part of one and no environment variable, and no script mentions it{ending}\n"
            in text
        )


def test_a_name_in_secrets_may_be_one_that_only_a_script_knows(project):
    script = 'let login = #{ pin: "1234" }; env_or("SNAG_UNSET", ""); print("1234");'
    assert project.passes(script, top='secrets = ["login.pin", "SNAG_UNSET"]') == ["***"]


@pytest.mark.parametrize(
    "call",
    [
        'header("authorization", basic("admin", "hunter"))',
        'header("x-api-key", "hunter")',
        'cookie("sid", "hunter")',
        'query("token","hunter")',
    ],
)
def test_a_plain_word_is_masked_in_the_call_that_makes_it_a_credential(project, call):
    project.suite(t=f'assert_status(get(base_url).{call}.query("prey", "hunter").send(), 404);')
    assert call.replace("hunter", "***") + '.query("prey", "hunter")' in project.run("run", code=1)


@pytest.mark.parametrize(("name", "shown"), [("api_token", "***"), ("api_name", SECRET)])
def test_a_variable_of_the_function_that_failed_is_a_secret_by_its_name(project, name, shown):
    script = f'fn check() {{ let {name} = read_text("s.txt"); throw `bad ${{{name}}}`; }} check();'
    assert f"bad {shown} (line" in project.fails(script, files={"s.txt": SECRET})


READ = 'read_text("s.txt")'


@pytest.mark.parametrize(
    "script",
    [
        "{ let password = READ; }",
        "fn sign_in() { let token = READ; 1 } sign_in();",
        "fn sign_in(password) { 1 } sign_in(READ);",
        "[READ].map(|api_key| 1);",
        'let token = READ; token = "";',
        '{ let token = ""; token = READ; token = ""; }',
        'let token = READ; let token = "";',
        'let token = READ; token += "-more";',
        "for token in [READ, 1] {}",
        'fn build() { let token = ""; for letter in READ { token += letter; } return 1; } build();',
        "loop { let tokens = []; tokens.push(READ); break; }",
        'try { let token = ""; token += READ; throw 1; } catch {}',
        "fn make() { let user = #{ login: #{ password: READ } }; 1 } make();",
        "fn make() { let user = #{}; user.password = READ; 1 } make();",
        "eval(`{ let token = READ; }`);",
        "{ let pin = READ; }",
        'let fields = [#{ name: "password", value: READ }];',
    ],
)
def test_a_variable_is_a_secret_though_its_value_is_gone(project, script):
    assert (
        printed(project, script.replace("READ", READ), top='secrets = ["pin"]' * ("pin" in script)) == "***"
    )


@pytest.mark.parametrize(
    "script",
    [
        'get(base_url).header("x-api-key", READ);',
        'get(base_url).cookie("sid", READ);',
        'get(base_url).query("key", READ);',
        "get(`${base_url}?token=${READ}`);",
        "post(base_url).json(#{ password: READ });",
        'post(base_url).part("otp", READ);',
        'get(base_url).header("x-api-key", READ + "\\n");',
        'get(base_url).header("x-api-key", READ).header("a b", "c");',
        'get(base_url + ":x").header("x-api-key", READ).send();',
        'get(`${base_url}/a/${()}/b`).query("token", READ).send();',
    ],
)
@pytest.mark.parametrize(
    "holder", ["let kept = ();\ntry {{ kept = {} }} catch {{}}", "try {{ let gone = {} }} catch {{}}"]
)
def test_a_request_that_is_never_sent_has_secrets_too(project, server, script, holder):
    assert printed(project, holder.format(script.replace("READ", READ))) == "***"
    assert server.seen == []


@pytest.mark.parametrize(
    ("assertion", "value"),
    [
        ("assert_eq(#{ password: 1 }, UNSEARCHED)", SECRET),
        ("assert_eq(#{ password: 1 }, UNSEARCHED)", "hunter"),
        ("assert_eq(#{}, UNSEARCHED)", SECRET),
        ("assert_eq(#{}, UNSEARCHED)", [{"code": SECRET}]),
        ('assert_eq(1, #{ "x-api-key": "VALUE" }.len() + 1)', SECRET),
        ("assert_eq(#{ password: 1 }, UNSEARCHED)", 482913),
        ('assert_eq(#{}.password ?? "", "a"); let b = #{ password: "VALUE" }', SECRET),
        ('let user = parse_json(`{"password": ""}`);\nassert_eq(user.password, "VALUE")', SECRET),
        ('assert_eq(#{ auth: #{ code: secret("other-1") } },\n#{ auth: #{ code: "VALUE" } })', SECRET),
    ],
)
def test_a_value_that_is_only_expected_under_a_sensitive_name_is_masked(project, assertion, value):
    # Under a computed key, only the assertion can tell that the value is a password.
    table = '{ let row = #{}; row[read_text("key")] = parse_json(read_text("value")); row }'
    files = {"key": "password", "value": json.dumps(value)}
    script = assertion.replace("UNSEARCHED", table).replace("VALUE", str(value))
    project.suite("", files, t=script + ";")
    report = project.run("-f", "json", code=1)
    assert "assertion failed" in report
    assert (SECRET if isinstance(value, list) else str(value)) not in report


@pytest.mark.parametrize("padding", [0, 100_000], ids=["small", "large"])
@pytest.mark.parametrize(
    ("content", "reading"),
    [
        ('{"db": {"password": "VALUE"}}', 'parse_json(read_text("f")).db.password'),
        ('{"db": {"password": "VALUE"}}', 'parse_json(read_bytes("f").as_string()).db.password'),
        ("API_TOKEN=VALUE\n", 'read_text("f").split()[0].split("=")[1]'),
        ("<login><password>VALUE</password></login>", 'xpath(read_text("f"), "/login/*")[0]'),
    ],
)
def test_a_file_that_a_script_reads_is_searched_as_a_body_is(project, content, reading, padding):
    files = {"f": content.replace("VALUE", SECRET) + " " * padding}
    assert project.passes(f"fn show() {{ print(`got ${{{reading}}}`); }} show();", files=files) == ["got ***"]


@pytest.mark.parametrize("value", [json.dumps({"api_key": SECRET}), f"postgres://app:{SECRET}@db.test/shop"])
def test_an_environment_variable_with_an_ordinary_name_may_hold_a_secret(project, value):
    project.env["SHOP_SETTINGS"] = value
    assert printed(project, 'env("SHOP_SETTINGS").len();') == "***"


@pytest.mark.parametrize(
    "reading",
    [
        'parse_json(base64_decode(read_text("jwt").split(".")[1]).as_string())',
        'jwt_decode(read_text("jwt")).claims',
        'jwt_verify(read_text("jwt"), "a key for the tests")',
    ],
)
def test_a_table_that_a_function_decoded_is_searched_though_the_function_has_ended(project, reading):
    def encode(part):
        return base64.urlsafe_b64encode(part).rstrip(b"=")

    signed = encode(b'{"alg":"HS256"}') + b"." + encode(json.dumps({"password": SECRET}).encode())
    files = {"jwt": signed + b"." + encode(hmac.digest(b"a key for the tests", signed, "sha256"))}
    script = f"fn show() {{ let row = {reading}; print(row.password); }} show();"
    assert project.passes(script, files=files) == ["***"]


def test_a_key_in_brackets_counts_though_its_table_is_gone(project):
    assert printed(project, '{ let row = #{}; row["x-api-key"] = read_text("s.txt"); }') == "***"


NOISE = bytes(range(256)) * 40


@pytest.mark.parametrize("content_type", ["application/octet-stream", "application/pdf; charset=utf-8"])
@pytest.mark.parametrize(
    "text",
    [
        f'"token":"{SECRET}"',
        f"\npassword: {SECRET}\n",
        f"next=a%3Ftoken%3D{SECRET}",
        json.dumps({"note": "a field whose value is JSON in turn", "inner": json.dumps({"token": SECRET})}),
    ],
    ids=["as it is", "a setting", "a short run under escapes", "under escapes"],
)
def test_text_inside_binary_data_is_searched(project, server, content_type, text):
    body = NOISE + b"\0" + text.encode() + NOISE
    server.replies["/"] = response(body, headers=[f"Content-Type: {content_type}"])
    assert printed(project, GET) == "***"
    server.replies["/"] = response()
    assert printed(project, 'post(base_url).body(read_bytes("b")).send();', files={"b": body}) == "***"


def test_what_a_function_makes_of_a_credential_stays_readable(project):
    script = (
        'fn greet(password) { "Hello, Ann" } let password = "x"; assert_eq(greet(password), "Hello, Bob");'
    )
    assert 'expected "Hello, Bob", got "Hello, Ann"' in project.fails(script)


@pytest.mark.parametrize(
    "body",
    [
        '{"tokens": 1234, "usage": {"tokens": {"in": 12, "out": 4000}}}',
        '{"tokens": ["Hello", " world"], "required": ["password", "email_address"]}',
        '[{"name": "city", "value": "Bern 3000"}, {"name": "token"}, {"value": "Basel 4000"}]',
        '<a name="auth">How to sign in</a> ssh://git@git.test https://ann.lee@git.test',
    ],
)
def test_what_only_has_a_sensitive_name_nearby_stays_readable(project, server, body):
    server.replies["/"] = response(body)
    project.suite(t=GET + "fail(res.text);")
    test = project.results(code=1)["t"]
    assert body in test["message"]
    assert test["exchanges"][0]["response"]["body"] == body


def test_a_very_short_cookie_is_masked_only_among_cookies(project, server):
    server.replies["/"] = response(headers=["Set-Cookie: a=1; Path=/"])
    script = GET + 'print("/list?a=1&b=2"); print(res.header("set-cookie"));'
    assert project.passes(script) == ["/list?a=1&b=2", "a=***; Path=/"]


def test_a_failed_status_has_no_line_for_a_body_that_is_empty(project, server):
    server.replies["/"] = response("", 500)
    assert "got 500 (line" in project.fails(GET + "assert_status(res, 200);")


def test_a_passing_token_that_is_a_plain_word_is_a_piece_of_text(project):
    script = (
        'for token in ["some words", "Zq81"] { print(token); } { let password = "hunter"; print(password); }'
    )
    assert project.passes(script) == ["some words", "***", "***"]


@pytest.mark.parametrize(
    ("request_", "shown"),
    [
        ('get("/a").header("x-shop", s)', "***"),
        ('get("/a").query("page", 1).query("appid", s)', "***"),
        ("get(`/reset/${s}`)", "***"),
        ("get(`/tokens/${s}`)", SECRET),
    ],
)
def test_what_a_description_calls_a_credential_is_one(project, server, request_, shown):
    schemes = {
        "a": {"type": "apiKey", "in": "header", "name": "X-Shop"},
        "b": {"type": "apiKey", "in": "query", "name": "appid"},
    }
    item = {"get": {"responses": {"default": {"description": ""}}}}
    paths = dict.fromkeys(["/a", "/reset/{token}", "/tokens/{token_id}"], item)
    api = {"openapi": "3.0.3", "paths": paths, "components": {"securitySchemes": schemes}}
    script = f"let s = {READ}; {request_}.send();"
    assert printed(project, script, top='openapi = "api.json"', files={"api.json": json.dumps(api)}) == shown


@pytest.mark.parametrize("sides", ['row, #{ file_key: "b/2.png" }', 'row.file_key, "b/2.png"'])
def test_a_key_of_data_stays_readable_in_a_difference(project, sides):
    script = f'let row = #{{ file_key: "a/1.png" }}; assert_eq({sides});'
    assert 'expected "b/2.png", got "a/1.png"' in project.fails(script)
