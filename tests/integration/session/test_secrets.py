"""What becomes secret, and that it reaches no output. tests/unit/secrets/test_secrets.c covers the encodings."""

import json

import pytest

from support import response

SECRET = "QZQZ-zebra-XJXJ"
FROM_FILE = 'let s = read_text("s.txt");'


def report(project, script, *arguments, top="", files=None):
    """The JSON object of a test that fails."""
    project.suite(top, {"s.txt": SECRET, **(files or {})}, t=script)
    return project.results(*arguments, code=1)["t"]


def shows_any_of_it(test):
    return any(piece in json.dumps(test) for piece in ["QZ", "zebra", "XJ"])


def test_secret_returns_its_value_and_masks_earlier_lines_too(project):
    assert project.passes("""
        print("before zebra");
        let v = secret(#{ name: ["zebra", 123456, "abc"], bytes: "0123456789".to_blob() });
        assert_eq(v.name[0].len(), 5);
        print(v.name); print(v.bytes); print(to_hex(v.bytes));
    """) == ["before ***", '["***", ***, "abc"]', "***", "***"]


def test_no_form_that_a_script_can_make_survives(project):
    project.env["PW"] = 'zé"b\\ra &\t/\x7f?>'
    forms = ["s", "url_encode(s)", "base64_encode(s)", "to_hex(s.to_blob())", "url_encode(base64_encode(s))"]
    forms += ["s.to_debug()", "to_json(s)", "to_json(s).to_debug()"]
    printed = project.passes('let s = env("PW");' + "".join(f"print({form});" for form in forms))
    assert [line.strip('\\"') for line in printed] == ["***"] * len(forms)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("DB_PASSWORD", "***"),
        ("STRIPE_KEY", "***"),
        ("accessToken", "***"),
        ("KEYBOARD", "zebra"),
        ("PASSAGE", "zebra"),
    ],
)
def test_the_name_of_an_environment_variable_decides(project, name, shown):
    project.env[name] = "zebra"
    assert project.passes(f'print(env_or("{name}", ""));') == [shown]


def test_a_fallback_is_not_secret(project):
    assert project.passes('print(env_or("SNAG_UNSET_TOKEN", "local"));') == ["local"]


def test_credentials_become_secret_by_being_used(project):
    assert project.passes("""
        get(base_url).bearer("aaa1").send();
        get(base_url).header("Authorization", "Token bbb2").send();
        print(basic("user", "ccc3"));
        print("aaa1 bbb2 ccc3 user");
    """) == ["***", "*** *** *** user"]


def test_variables_listed_in_the_manifest_are_secret(project):
    assert project.passes("print(base_url);", top='secrets = ["base_url"]') == ["***"]


def test_not_secret_exempts_from_all_but_secret(project):
    project.env["PAGE_TOKEN"] = "page-2"
    assert project.passes(
        'get(base_url).bearer("invalid").send(); print(`invalid ${env("PAGE_TOKEN")} ${secret("wanted")}`);',
        top='not_secret = ["invalid", "page_token", "wanted"]',
    ) == ["invalid page-2 ***"]


def test_secrets_belong_to_one_test_unless_before_all_marked_them(project):
    project.suite(
        'before_all = "all.snag"',
        {"all.snag": 'secret("shared");'},
        a='secret("mine");',
        b='print("shared mine");',
    )
    assert project.results("-j", "1")["b"]["output"] == ["*** mine"]


def test_an_exchange_is_masked_by_name_wherever_it_is_shown(project, server):
    server.replies["/"] = response(
        '{"access_token": "QZ1", "next_page_token": "page-2"}',
        401,
        ["Set-Cookie: sid=QZ2; Path=/", "X-Token: QZ3"],
    )
    script = """
        let r = post(base_url).query("api_key", "QZ4").header("x-api-key", "QZ5").cookie("c", "QZ6").bearer("QZ7")
            .form(#{ password: "QZ8", user: "ann" }).send();
        print_response(r);
        assert_ok(r);"""
    test = report(project, script, top='not_secret = ["next_page_token"]')
    assert not shows_any_of_it(test)
    assert 'body: {"access_token": "***", "next_page_token": "page-2"}' in test["message"]
    (exchange,) = test["exchanges"]
    assert [exchange["request"]["body"], exchange["curl_masked"]] == ["password=***&user=ann", True]
    assert "--show-secrets" in project.run(code=1)

    shown = report(project, script, "--show-secrets")
    assert all(f"QZ{n}" in json.dumps(shown["exchanges"]) for n in range(1, 9))
    assert not shown["exchanges"][0]["curl_masked"]


@pytest.mark.parametrize(
    "request_",
    [
        'post(base_url).part("password", s).part("a", "b")',
        "post(base_url).json(#{ user: #{ clientSecret: s } })",
        '{ let u = base_url; u.replace("//", `//ann:${s}@`); get(u) }',
        'get(base_url).config(#{ digest: #{ user: "ann", password: s } })',
        'get(base_url).config(#{ aws_sigv4: #{ region: "r", service: "s", key: "k", secret: s, token: s } })',
        'get(base_url).config(#{ headers: #{ authorization: "Key " + s } })',
        'get("http://127.0.0.1:PORT").query("token", s)',
        "get(base_url).config(#{ proxy: `http://ann:${s}@127.0.0.1:PORT` })",
    ],
)
def test_no_way_of_sending_a_credential_shows_it(project, server, closed_port, request_):
    server.replies["/"] = response(status=500)
    script = f"{FROM_FILE} let request = {request_};\nassert_ok(request.send());"
    test = report(project, script.replace("PORT", str(closed_port)))
    assert test["exchanges"]
    assert not shows_any_of_it(test)


@pytest.mark.parametrize("marking", ["secret(s);", "on_teardown(|| secret(s));"], ids=["early", "late"])
@pytest.mark.parametrize(
    ("offset", "action"),
    [
        (493, "assert_ok(r);"),
        (1993, "assert_ok(r);"),
        (993, 'assert_eq(r.text, "");'),
        (993, 'assert_contains(r.text, "?");'),
        (993, 'try { assert_contains(r.text, "?"); } catch (e) { print(e); } throw 1;'),
        (3000, "let t = r.text.sub_string(0, 3068); assert_eq(t + 1, t + 2);"),
        (524217, "print(r.text); throw 1;"),
        (2100000 - 524230, "print(r.text); throw 1;"),
    ],
)
def test_no_cut_leaves_part_of_a_secret(project, server, marking, offset, action):
    server.replies["/"] = response(("." * offset + SECRET).ljust(2100000, "."), 500)
    test = report(project, f"{FROM_FILE} {marking} let r = get(base_url).send(); {action}")
    assert "***" in json.dumps([test["message"], test["output"], test["exchanges"][0]["response"]])
    assert not shows_any_of_it(test)


def test_a_secret_longer_than_a_kept_body_is_not_shown(project, server):
    server.replies["/"] = response(SECRET * 6000, 500)
    assert not shows_any_of_it(report(project, "let r = get(base_url).send(); secret(r.text); assert_ok(r);"))


def test_a_secret_in_another_charset_is_found(project, server):
    server.replies["/"] = response(
        "zebraé".encode("latin-1"), 500, ["Content-Type: text/plain; charset=latin1"]
    )
    test = report(project, 'secret("zebraé");\nassert_ok(get(base_url).send());')
    assert test["exchanges"][0]["response"]["body"] == "***"


@pytest.mark.parametrize("offset", range(9))
def test_a_printed_blob_is_masked_across_its_groups(project, offset):
    script = f"{FROM_FILE} let bytes = blob({offset}) + s.to_blob(); print(bytes); secret(s);"
    test = report(project, script + "assert_eq([bytes], []);")
    shown = f"[{'00' * offset}***]"
    assert [text.replace(" ", "") for text in test["output"]] == [shown]
    assert shown in test["message"].replace(" ", "")


@pytest.mark.parametrize("stage", ["before_all", "setup", "teardown", "after_each"])
@pytest.mark.parametrize("value", ["s", "#{ token: s, raw: blob(2), at: timestamp(), sign: || 1 }"])
def test_a_listed_variable_is_secret_whichever_script_defines_it(project, stage, value):
    hook = f"{FROM_FILE} let login = {value};"
    top = f'secrets = ["login"]\n{stage} = "hook.snag"'
    test = report(project, 'throw read_text("s.txt");', top=top, files={"hook.snag": hook})
    assert test["message"].startswith("Runtime error: *** ")


def test_a_listed_variable_of_a_hook_is_masked_before_a_snapshot_is_compared(project):
    options = {
        "top": 'secrets = ["token"]\nsetup = "login.snag"',
        "files": {"login.snag": "let token = uuid();"},
    }
    project.passes('assert_snapshot("s", token);', "--update-snapshots", **options)
    project.passes('assert_snapshot("s", token);', **options)


def test_an_empty_token_does_not_make_its_scheme_secret(project):
    assert project.passes('get(base_url).bearer("").send(); print("Bearer realm");') == ["Bearer realm"]


def test_a_value_that_shares_its_parts_is_marked_in_one_pass(project):
    script = 'let a = ["zebra"]; for n in 0..200 { a = [a, a]; } secret(a); print("zebra");'
    assert project.passes(script) == ["***"]


def test_a_cookie_that_the_server_echoes_is_masked(project, httpbin):
    script = f'{FROM_FILE} assert_status(get("{httpbin.url}/headers").cookie("sid", s).send(), 1);'
    test = report(project, script)
    assert '"Cookie":"***"' in test["message"].replace(" ", "")
    assert not shows_any_of_it(test)


def test_ids_and_statuses_are_never_masked(project):
    project.suite(zebra='secret("zebra"); secret("failed"); throw "zebra failed";')
    test = project.results(code=1)["zebra"]
    assert [test["name"], test["status"], test["message"][:22]] == [
        "zebra",
        "failed",
        "Runtime error: *** ***",
    ]


def test_secrets_are_limited_in_size_and_count_as_memory(project):
    assert "larger than the limit of 256 KiB" in project.fails("secret(blob(300000));")
    assert "memory" in project.fails("loop { secret(uuid()); }", "--max-memory", "2MiB")


def test_a_secret_url_is_masked_in_the_form_in_which_it_is_sent(project, server):
    server.replies["/hooks/zebra"] = response(status=500)
    url = f"http://127.1:{server.port}/old/../hooks/zebra"
    test = report(project, 'assert_ok(post(secret(read_text("u.txt"))).send());', files={"u.txt": url})
    assert not shows_any_of_it(test)


@pytest.mark.parametrize("form", ["json", "jsonl", "junit", "teamcity", "html"])
def test_a_format_that_holds_the_output_of_a_passing_test_gets_it_masked(project, form):
    project.suite(t='print(`the code is ${secret("Zq81" + "x7Lw")}`);')
    assert "the code is ***" in project.run("--format", form)
    assert "the code is" not in project.run("--report", f"{form}:report")
    assert "the code is ***" in project.read("report")


@pytest.mark.parametrize("listed", ["licence", "row.code"])
def test_a_listed_variable_of_the_function_that_failed_is_masked(project, listed):
    script = f"fn check() {{ let licence = uuid(); let row = #{{ code: uuid() }}; fail({listed}); }} check();"
    assert "Runtime error: *** (" in project.fails(script, top=f'secrets = ["{listed}"]')
