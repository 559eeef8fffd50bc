"""Credentials stay out of the files that `snag import` writes, and are still sent."""

import base64
import json
import shlex

import pytest

from support import response

TOKEN = "k7-Hq2-zz"
JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhZGEifQ.c2lnbmVkLWJ5LWFkYQ"
KEY_BODY = "MC4CAQAwBQYDK2VwBCIEIHNvbWUgbWFkZS11cCBieXRlcw"
RANDOM = "q7Zt4Kp9Wm2Xc5Vb8Nd1"
POSTMAN_INFO = {"name": "c", "schema": "https://schema.getpostman.com/json/collection/v2.1.0/"}


def files_with(project, secret):
    """Also those whose names have it, in any case and with any punctuation."""

    def letters(text):
        return bytes(byte for byte in text.lower() if chr(byte).isalnum())

    paths = (path for path in (project.dir / "out").rglob("*") if path.is_file())
    return sorted(
        p.name for p in paths if letters(secret.encode()) in letters(p.name.encode() + p.read_bytes())
    )


def import_and_run(project, *inputs, code=0):
    """Runs the command that the import prints. Returns what the import printed."""
    printed = project.run("import", *inputs, "--out", "out", code=code)
    [command] = [line for line in printed.split("\n") if line.startswith("    snag ")]
    project.run("check", "out")
    project.run(*shlex.split(command)[1:], "-vv", code=code)
    return printed


def was_sent(project, text):
    return json.dumps(text)[1:-1] in json.dumps(project.server.seen, default=str)


@pytest.mark.parametrize(
    "words",
    [
        f"-H 'Authorization: Bearer {TOKEN}'",
        f"-H 'X-Api-Key: {TOKEN}' -H 'X-Copy: {TOKEN}'",
        f"-b 'sid={TOKEN}'",
        f"# see {TOKEN}\n# or {TOKEN}\ncurl URL/sessions/{TOKEN}.json\ncurl URL --oauth2-bearer {TOKEN}",
        f"-u ada:{TOKEN} --digest",
        f'-d \'{{"user": {{"password": "{TOKEN}"}}}}\'',
        f"-d '<login><password>{TOKEN}</password></login>'",
        f"-G -d api_key={TOKEN}",
        f"-F secret={TOKEN} # was token={TOKEN}\n# curl -H 'Authorization: Bearer {TOKEN}'\ncurl URL",
        f'-d \'{{"query": "mutation {{ login(password: \\"{TOKEN}\\") }}"}}\'',
        f'-d \'{{"inner": "{{\\"password\\": \\"{TOKEN}\\"}}"}}\'',
        f"--data-binary $'user: ada\\npassword: {TOKEN}\\n'",
        f"-u {TOKEN}-0123456789:api_token",
        f"-H 'X-Database: Server=a;Password={TOKEN};'",
        f'-d \'[{{"name": "password", "value": "{TOKEN}"}}]\'',
        f'\nID=1\ncurl URL -H "X-Token: $ID.{TOKEN}" -d "password={TOKEN}$ID"',
        f"-G --data-urlencode 'next=/b?token={TOKEN}'",
        f"-F 'f=a;filename={TOKEN}' -F {TOKEN}=b -H 'X-Token: {TOKEN}'",
        f"-H 'X-Token: {TOKEN}'\nNOTE='was {TOKEN}'\ncurl URL -d \"$NOTE\"",
    ],
)
def test_a_credential_goes_to_a_private_file_and_the_printed_command_runs_the_suite(project, words):
    project.write("c.txt", f"curl URL/a {words}".replace("URL", project.server.url))
    printed = import_and_run(project, "c.txt")
    assert files_with(project, TOKEN) == [".env"]
    assert (project.dir / "out/.env").stat().st_mode & 0o777 == 0o600
    assert project.read("out/.gitignore") == ".env\n"
    assert TOKEN not in printed + project.stdout
    assert was_sent(project, TOKEN) or words.startswith("-u ")


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (f"see {JWT}.", JWT.split(".")[2]),
        (f"Bearer {RANDOM}", RANDOM),
        ("Basic YWRhOmh1bnRlci0yMg==", "YWRhOmh1bnRlci0yMg"),
        (f"-----BEGIN PRIVATE KEY-----\n{KEY_BODY}\n-----END PRIVATE KEY-----\n", KEY_BODY),
        (f'"-----BEGIN RSA PRIVATE KEY-----\\n{KEY_BODY}\\n-----END RSA PRIVATE KEY-----"', KEY_BODY),
        (f"https://{RANDOM}@git.test/a", RANDOM),
        (f"postgres://ada:{TOKEN}@db.test/a", TOKEN),
        (f"ghp_{RANDOM}", RANDOM),
        (f"a%3Dsk_live_{RANDOM}", RANDOM),
        (f"https://hooks.slack.com/services/T0/B0/{RANDOM}", RANDOM),
        (f"curl -u ada:{TOKEN} a.test", TOKEN),
    ],
    ids=lambda text: text[:12],
)
def test_a_credential_is_known_by_its_shape_under_any_name(project, text, secret):
    comment = "".join(f"# {line}\n" for line in text.split("\n"))
    project.write(
        "c.txt",
        f"{comment}NOTE={shlex.quote(text)}\ncurl {project.server.url} --data-raw {shlex.quote(text)}",
    )
    import_and_run(project, "c.txt")
    assert files_with(project, secret) == [".env"]
    assert project.server.seen[0]["body"] == text


@pytest.mark.parametrize(
    "text",
    [
        "Bearer authentication, or Basic settings",
        'Bearer realm="shop"',
        "sk-learn-pipelines-and-more ghp_short",
        "eyJwYWdlIjoyLCJzaXplIjoxMH0",
        "-----BEGIN PRIVATE KEY-----",
        "ssh://git@git.test/a",
        "query($password: String!) { login(password: $password) }",
        '["password", "email"]',
    ],
)
def test_what_only_resembles_a_credential_stays_in_the_script(project, text):
    project.write("c.txt", f"curl a.test --data-raw {shlex.quote(text)}")
    assert text in project.run("import", "c.txt")
    assert project.stderr == ""


HURL = """\
# Was VALUE
POST URL/a/VALUE?VALUE={{VALUE_OF}}VALUE
X-Note: {{VALUE_OF}} VALUE\\\\{{VALUE_OF}}
[Cookies]
note: VALUE
[Options]
variable: VALUE_OF=1
variable: note=VALUE
[Form]
note: `${VALUE}
HTTP 200
[Captures]
found: body regex "(VALUE)"
[Asserts]
body matches /VALUE/
body split "VALUE" count > 1
jsonpath "$[?(@ == 'VALUE')]" not exists
header "VALUE" not exists
variable "found" == "VALUE"
variable "note" == "VALUE"
bytes contains base64,ENCODED;
"""


@pytest.mark.parametrize("secret", [JWT, RANDOM], ids=["by its shape", "named in another file"])
def test_a_credential_is_kept_out_of_every_place_in_a_hurl_file(project, secret):
    url = project.server.url
    encoded = base64.b64encode(secret.encode()).decode()
    text = HURL.replace("VALUE_OF", "one").replace("VALUE", secret).replace("URL", url)
    project.write("a.hurl", text.replace("ENCODED", encoded))
    project.write("b.curl", f"curl {url} -H 'X-Token: {RANDOM}'")
    import_and_run(project, "a.hurl", "b.curl")
    assert files_with(project, secret) == files_with(project, encoded) == [".env"]
    assert was_sent(project, f"1 {secret}\\1")


@pytest.mark.parametrize(
    "check",
    [
        'jsonpath "$[\'token\']" == "VALUE"',
        'jsonpath "$.token" not != "VALUE"',
        'jsonpath "$.token" startsWith "VALUE"',
        "jsonpath \"$[?@.token=='VALUE']\" not exists",
        'header "Set-Cookie" contains "sid=VALUE"',
        'cookie "sid" == "VALUE"',
        'cookie "sid[Value]" == "VALUE"',
    ],
)
def test_a_credential_that_is_only_expected_is_kept_out_too(project, check):
    project.server.replies["/"] = response(
        json.dumps({"token": RANDOM}), headers=[f"Set-Cookie: sid={RANDOM}"]
    )
    project.write(
        "a.hurl", f"GET {project.server.url}\nHTTP 200\n[Asserts]\n{check.replace('VALUE', RANDOM)}"
    )
    import_and_run(project, "a.hurl")
    assert files_with(project, RANDOM) == [".env"]


def test_a_credential_is_kept_out_of_every_place_in_a_postman_collection(project):
    url = f"{project.server.url}/a?api_key={RANDOM}"
    script = [
        f"// {RANDOM}",
        f'const jwt = 1, note = "{JWT}";',
        f'pm.test("has {RANDOM}", () => pm.expect(pm.response.text()).to.match(/{RANDOM}/));',
        f"pm.expect(note.length + jwt).to.eql({len(JWT) + 1});",
    ]
    request = {"method": "POST", "url": url, "description": JWT, "header": [{"key": "X-A", "value": "{{a}}"}]}
    collection = {
        "info": POSTMAN_INFO | {"name": f"c {RANDOM}"},
        "variable": [{"key": "a", "value": JWT}, {"key": "o", "value": {"user": [{"password": TOKEN}]}}],
        "item": [
            {"name": RANDOM, "request": request, "event": [{"listen": "test", "script": {"exec": script}}]},
            {"name": f"/b?token={TOKEN}", "request": project.server.url},
        ],
    }
    environment = {"name": "staging", "values": [{"key": "b", "value": f"x {RANDOM}"}]}
    import_and_run(
        project,
        project.write("c.json", json.dumps(collection)),
        project.write("e.json", json.dumps(environment)),
    )
    assert [files_with(project, secret) for secret in (RANDOM, JWT, TOKEN)] == [[".env"]] * 3
    assert (project.server.paths()[0], project.server.header("x-a", 0)) == (f"/a?api_key={RANDOM}", [JWT])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.curl", f'curl URL -H "X-A: $(printf ada:{TOKEN} | base64)"'),
        ("a.curl", f'curl URL -H "X-A: ${{A:+{TOKEN}}}"'),
        ("a.curl", f"curl URL --sparkle {TOKEN}"),
        ("a.curl", f"curl URL --proxy-user ada:{TOKEN}"),
        ("a.hurl", f"GET URL\n[Options]\ncert: tls/a.pem:{TOKEN}"),
        ("a.hurl", f"# [BasicAuth]\n# ada: {TOKEN}\nGET URL\n[Options]\nntlm: true"),
        ("a.hurl", f"GET URL\nHTTP *\n[Asserts]\nbytes contains `const secret = '{TOKEN}'`"),
    ],
)
def test_the_source_of_what_is_not_imported_shows_no_credential(project, name, text):
    project.write(name, text.replace("URL", project.server.url))
    assert TOKEN not in project.run("import", name, "--out", "out", code=1)
    assert files_with(project, TOKEN) in ([], [".env"])


@pytest.mark.parametrize("kind", ["curl", "hurl", "json"])
def test_a_variable_that_is_sent_as_a_credential_is_one_whatever_its_name(project, kind):
    url = project.server.url
    request = {"url": url, "header": [{"key": "Authorization", "value": "Bearer {{k}}"}]}
    collection = {
        "info": POSTMAN_INFO,
        "variable": [{"key": "k", "value": TOKEN}],
        "item": [{"request": request}],
    }
    texts = {
        "curl": f'K={TOKEN}\ncurl {url} -H "Authorization: Bearer $K"',
        "hurl": f"GET {url}\nAuthorization: Bearer {{{{k}}}}\n[Options]\nvariable: k={TOKEN}",
        "json": json.dumps(collection),
    }
    import_and_run(project, project.write(f"input.{kind}", texts[kind]))
    assert files_with(project, TOKEN) == [".env"]
    assert project.server.header("authorization") == [f"Bearer {TOKEN}"]


def sending(project, kind, name):
    """An input that sends the file as its body."""
    url = project.server.url
    request = {"method": "POST", "url": url, "body": {"mode": "file", "file": {"src": name}}}
    texts = {
        "curl": f"curl {url} --data-binary @{name}",
        "hurl": f"POST {url}\nfile,{name};",
        "json": json.dumps({"info": POSTMAN_INFO, "item": [{"name": "a", "request": request}]}),
    }
    return project.write(f"input.{kind}", texts[kind])


@pytest.mark.parametrize("kind", ["curl", "hurl", "json"])
def test_the_credentials_of_a_text_file_are_filled_in_when_it_is_sent(project, kind):
    text = f'\ufeff{{"password": "{TOKEN}$1",\r\n "a": "{JWT}", "again": "{JWT}", "b": "{{{{b}}}}"}}\n'
    project.write("login.json", text)
    import_and_run(project, sending(project, kind, "login.json"))
    assert files_with(project, TOKEN) == files_with(project, JWT) == [".env"]
    assert '"password": "{{password}}"' in project.read("out/files/login.json")
    assert project.server.seen[0]["bytes"] == text.encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.bin", b"\xff\x00 " + JWT.encode()),
        ("a.p12", b"\x30\x82"),
        ("a.csv", b"name,password\nada,hunter\n"),
        ("a.json", json.dumps([{"token": f"{TOKEN}{number}"} for number in range(9)]).encode()),
        ("a.txt", f"password={TOKEN}&was={{{{password}}}}".encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_other_file_with_a_credential_is_copied_for_its_owner_alone(project, name, content):
    project.write(name, content)
    printed = import_and_run(project, sending(project, "curl", name))
    assert f"only you can read them and git ignores them:\n\n    files/{name}\n" in printed
    assert (project.dir / "out/files" / name).stat().st_mode & 0o777 == 0o600
    assert f"files/{name}" in project.read("out/.gitignore").split("\n")
    assert project.server.seen[0]["bytes"] == content


def test_a_file_without_credentials_is_a_plain_copy(project):
    project.write("a.bin", b"\xff&pw=12345abc&")
    assert "credentials" not in import_and_run(project, sending(project, "curl", "a.bin"))
    assert not (project.dir / "out/.gitignore").exists()


@pytest.mark.parametrize(
    "line",
    [
        'body.token === "VALUE"',
        'body["token"] !== "VALUE"',
        "'VALUE' == body.user.password",
        'pm.expect(body.token).to.not.eql("VALUE")',
        'pm.environment.get("api_key") != "VALUE"',
        'assert.equal(body.token, "VALUE")',
    ],
)
def test_a_credential_that_an_untranslated_line_compares_is_not_in_its_comment(project, line):
    script = [f"class A {{ check() {{ return {line.replace('VALUE', TOKEN)}; }} }}"]
    item = {
        "name": "a",
        "request": project.server.url,
        "event": [{"listen": "test", "script": {"exec": script}}],
    }
    project.write("c.json", json.dumps({"info": POSTMAN_INFO, "item": [item]}))
    project.run("import", "c.json", "--out", "out", code=1)
    assert line.replace("VALUE", "***") in project.read("out/tests/c.snag")
    assert files_with(project, TOKEN) == []


def test_credentials_are_named_after_what_tells_them_apart(project):
    url = project.server.url
    project.write("a.curl", f"curl {url} -u ada:pw-1111\ncurl {url} -u bob@shop.test:pw-2222")
    project.write("sign-up.curl", f"curl {url} -d password=pw-3333")
    environments = [
        project.write(
            f"e{index}.json",
            json.dumps(
                {"name": name, "values": [{"key": "Schlüssel größe token", "value": f"pw-000{index}"}]}
            ),
        )
        for index, name in enumerate(["Préprod", "本番"])
    ]
    project.run("import", "a.curl", "sign-up.curl", *environments, "--out", "out")
    names = {line.split("=")[0] for line in project.read("out/.env").split("\n") if "pw-" in line}
    assert names == {
        "PASSWORD",
        "BOB_PASSWORD",
        "SIGN_UP_PASSWORD",
        "PREPROD_SCHLUSSEL_GROSSE_TOKEN",
        "ENV2_SCHLUSSEL_GROSSE_TOKEN",
    }
