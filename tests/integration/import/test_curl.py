"""Imported curl commands send what curl sends."""

import email
import subprocess

import pytest

from support import response

FILES = {
    "a.txt": "one two\r\nthree&4\n",
    "b.json": '{"b": 1}\n',
    "bytes.bin": b"\x00\xff\r\n\x80",
    "dir/a b.png": b"\x89PNG",
}

# Each is run by bash too.
COMMANDS = [
    "curl URL",
    "curl URL/a/b?c=d#fragment",
    "curl HOST/no-scheme",
    "curl --url URL/a",
    "curl -sSiv -o /dev/null -w '%{http_code}' URL/a",
    "curl -XDELETE URL/a/1",
    "curl --request PURGE URL/a",
    "curl -I URL/a",
    "curl URL/a URL/b -H 'X-A: 1'",
    "curl URL/a -d x=1 --next URL/b -H 'X-B: 2'",
    "curl URL/a; curl URL/b && curl URL/c",
    "# first\ncurl URL/a \\\n  -H 'X-A: 1' \\\n  -H \"X-B: 2\" # why\n",
    "curl URL/a | cat > /dev/null 2>&1",
    "curl URL/a -H 'X-Empty;' -H 'Accept:' -H 'X-Two: a' -H 'X-Two: b' -H X-Tight:c",
    "curl URL/a -H 'X-Odd: `a` ${b} \"c\" \\d \\' -H 'no colon'",
    'curl URL/a -H "X-Quoted: \\"a\\" \\$b \\\\ \\c" -H X-Bare:\\ a\\ b',
    "curl URL/a -H 'Authorization: Bearer k7-Hq2-zz' -H 'X-Api-Key: it'\\''s \"$\\ #x'",
    "curl URL/a -H 'authorization: Basic YTpi' -u ada:other",
    "curl URL/a -H 'Host: shop.test' -A 'agent/1' -e http://from.test/ -r 0-9",
    "curl URL/a -A ''",
    "curl URL/a -b 'theme=dark; sid=a1b2c3d4e5f6'",
    "curl URL/a --cookie a=1 -H 'Cookie: b=2'",
    "curl URL/a -u 'ada:pass:word 1'",
    "curl URL/a --user sk_test_4eC39:",
    "curl URL/a --oauth2-bearer abc.def.ghi",
    "curl http://ada:hunter-22@HOST/a",
    "curl URL/a --compressed",
    "curl URL/a --compressed -H 'Accept-Encoding: gzip'",
    "curl -k --http1.1 -m 20.5 --connect-timeout 5 URL/a",
    "curl --resolve shop.test:PORT:127.0.0.1 http://shop.test:PORT/a",
    "curl URL/moved",
    "curl -L URL/moved",
    "curl --location URL/moved -d a=1",
    "curl URL/a -d a=1 -d 'b=2 3' --data c --data-ascii d=é",
    "curl URL/a -d ''",
    "curl URL/a -X PUT -d '{\"b\": 1, \"a\": 1.50}' -H 'Content-Type: application/json'",
    "curl URL/a -d a=1 -H 'Content-Type:'",
    "curl URL/a -d 'user=ada&password=p%26ss+1'",
    'curl URL/a -d \'{\n  "password": "a\\"b\\\\c",\n  "t": "`${x}`"\n}\'',
    "curl URL/a -d @a.txt",
    "curl URL/a -d x=1 -d @a.txt",
    "curl URL/a --data-raw @a.txt",
    "curl URL/a --data-raw $'x=`${y}\\u0021\\n\\t\\'\\\\\\x41\\101\\r'",
    "curl URL/a --data-raw $'\\nfirst\\\\\\r\\nsecond\\\\'",
    "curl URL/a --data-binary $'\\xff\\xfe'",
    "curl URL/a --data-binary @bytes.bin",
    "curl URL/a --data-binary @a.txt --data-binary z",
    "curl URL/a --data-urlencode 'q=a b&c=é' --data-urlencode '=x=y' --data-urlencode 'p q'",
    "curl URL/a --data-urlencode f@a.txt --data-urlencode @b.json",
    'curl URL/a -d @- <<\'EOF\'\n{\n  "a": "$b"\n}\nEOF\ncurl URL/b',
    'curl URL/a --data-binary @- <<EOF -H "X-A: 1"\n"$SHOP_USER" \\$b\nEOF\n',
    "curl URL/a --data-binary @- < bytes.bin",
    "curl URL/a --data-binary @- <<< 'a b'",
    'curl URL/a --json \'{"b":1, "a":2}\'',
    "curl URL/a --json '{\"a\":' --json '1}' -H 'Accept: text/plain'",
    "curl URL/a --json @b.json",
    "curl -G URL/a -d a=1 -d b=2",
    "curl --get 'URL/a?z=0' --data-urlencode 'q=a b&c' -d token=abc-123-def",
    "curl -G -I URL/a -d a=1",
    "curl URL/a --url-query 'q=a b' --url-query +r=%41",
    "curl 'URL/a?f\\[n\\]=1'",
    "curl URL/orders/{id}/lines",
    "curl --path-as-is 'URL/.well-known/a?b=/../'",
    "curl -g 'URL/a?f[1-2]={a}'",
    "curl URL/a -F a=1 -F 'b=x y' -F password=hunter-22",
    "curl URL/a -F f=@a.txt -F g=@bytes.bin -F 'h=@dir/a b.png'",
    "curl URL/a -F 'f=@a.txt;type=text/csv;filename=b.csv' -F 'g=<a.txt' -F 'h=@a.txt;filename=x.bin'",
    "curl URL/a -F 'j={\"a\":1};type=application/json' -F 't=a;type=text/plain;charset=utf-8'",
    "curl URL/a --form 'a=\"x;\\\"y\"' --form 'f=@\"a.txt\"' --form-string 's=@a;type=b'",
    "curl -T bytes.bin URL/put",
    "curl -T 'dir/a b.png' URL/folder/",
    'curl "URL/u/$SHOP_USER/x" -H "X-User: ${SHOP_USER}s" -u "$SHOP_USER:$SHOP_USER"',
    "NAME=ada\nexport API_TOKEN='t-12345'\ncurl URL/$NAME -H \"Authorization: Bearer $API_TOKEN\"",
    "curl URL/cookie; curl URL/a",
    "curl -c jar URL/cookie; curl -b jar URL/a",
]

# As browsers copy for cmd, each with the command for bash that gives curl the same words.
CMD_COMMANDS = [
    (
        'curl ^"URL/a?b=1^&c=^%^C3^%^A9^" ^\n  -H ^"sec-ch-ua: ^\\^"Chromium^\\^";v=^\\^"128^\\^"^" ^\n'
        '  -b ^"a=1; b=2^" ^\n  --data-raw ^"^{^\\^"a^\\^":^\\^"x ^| y^\\^"^}^"',
        "curl 'URL/a?b=1&c=%C3%A9' -H 'sec-ch-ua: \"Chromium\";v=\"128\"' -b 'a=1; b=2' --data-raw '{\"a\":\"x | y\"}'",
    ),
    (
        'curl "URL/a?b=1&c=%C3%A9%20" ^\n  -H "accept: */*" ^\n  --data-raw ^"one^\n\ntwo^" ^\n  --compressed',
        "curl 'URL/a?b=1&c=%C3%A9%20' -H 'accept: */*' --data-raw $'one\\ntwo' --compressed",
    ),
    (
        'curl "URL/a" -X POST -H "X-A: it\'s" --data-raw "{""a"":""100"^%""",""b"":""""}"',
        'curl URL/a -X POST -H "X-A: it\'s" --data-raw \'{"a":"100%","b":""}\'',
    ),
    (
        'curl.exe ^"URL/%SHOP_USER%^" ^\n  -H ^"X-Path: c:\\dir^" &\ncurl ^"URL/b^"',
        "curl URL/$SHOP_USER -H 'X-Path: c:\\dir'; curl URL/b",
    ),
]


def comparable(request):
    """Without what names the client, and the random boundary of a form."""
    headers = sorted((name, value) for name, value in request["headers"] if name != "expect")
    headers = [(n, v) for n, v in headers if not (n == "user-agent" and v.startswith(("curl/", "snag/")))]
    body = request["bytes"]
    kind = dict(headers).get("content-type", "")
    if kind.startswith("multipart/"):
        form = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body)
        body = [(part.items(), part.get_payload(decode=True)) for part in form.get_payload()]
        headers = [header for header in headers if header[0] not in ("content-type", "content-length")]
    return request["method"], request["path"], headers, body


def sent_by_both(project, imported, original):
    server = project.server

    def aimed(command):
        host = server.url.removeprefix("http://")
        return command.replace("URL", server.url).replace("HOST", host).replace("PORT", str(server.port))

    server.replies["/moved"] = response("", 302, ["Location: /a"])
    server.replies["/cookie"] = response("", 200, ["Set-Cookie: a=1"])
    project.env["SHOP_USER"] = "ada"
    for name, content in FILES.items():
        project.write(name, content)

    subprocess.run(
        ["bash", "-c", aimed(original)],
        cwd=project.dir,
        env=project.env | {"LC_ALL": "C.UTF-8"},
        capture_output=True,
        timeout=30,
        check=True,
    )
    by_curl = [comparable(request) for request in server.seen]
    server.seen.clear()

    project.write("commands.txt", aimed(imported))
    project.run("import", "commands.txt", "--out", "out")
    for name in FILES:
        (project.dir / name).unlink()
    credentials = ["--env-file", "out/.env"] if (project.dir / "out/.env").exists() else []
    project.run("check", "out")
    project.run("run", "out", *credentials)
    assert by_curl
    return [comparable(request) for request in server.seen], by_curl


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_the_script_sends_what_curl_sends(project, command):
    by_snag, by_curl = sent_by_both(project, command, command)
    assert by_snag == by_curl


@pytest.mark.parametrize(("command", "for_bash"), CMD_COMMANDS)
def test_a_command_for_cmd_sends_the_same(project, command, for_bash):
    by_snag, by_curl = sent_by_both(project, command, for_bash)
    assert by_snag == by_curl


@pytest.mark.parametrize(
    ("command", "for_bash"),
    [
        ("```sh\n$ curl URL/a \\  \n>   -d a=1\n```\n", "curl URL/a -d a=1"),
        ("\ufeffcurl URL/a \\\r\n  -d a=1\r\n", "curl URL/a -d a=1"),
        ("curl URL/a\n  -H 'X-A: 1'\n  --data b", "curl URL/a -H 'X-A: 1' --data b"),
        ("$ curl -i URL/a\nHTTP/2 200\n{ it's: 1 }\n\n$ curl URL/b\nok", "curl URL/a; curl URL/b"),
        ("curl URL/a?b=1&c=2 -H X-Id:<id> | jq .", "curl 'URL/a?b=1&c=2' -H 'X-Id:<id>'"),
        ("curl URL/a --data-raw $'\\ud83d\\ude00'", "curl URL/a --data-raw 😀"),
    ],
)
def test_a_command_from_a_manual_is_read_as_it_was_meant(project, command, for_bash):
    by_snag, by_curl = sent_by_both(project, command, for_bash)
    assert by_snag == by_curl


@pytest.mark.parametrize(("option", "code"), [("", 0), ("-f", 1)])
def test_an_error_status_fails_only_with_the_fail_option(project, option, code):
    project.server.replies["/a"] = response("", 404)
    project.write("a.curl", f"curl {option} {project.server.url}/a")
    project.run("import", "a.curl", "--out", "out")
    assert ("the status is 404" in project.run("run", "out", code=code)) == bool(code)


@pytest.mark.parametrize(("option", "code"), [("", 1), ("-k", 0), ("--cacert CA", 0)])
def test_a_certificate_is_trusted_as_curl_would(project, nginx, option, code):
    project.write("a.curl", f"curl {option.replace('CA', str(nginx.ca_file))} {nginx.tls_url}/")
    project.run("import", "a.curl", "--out", "out")
    assert ("certificate" in project.run("run", "out", code=code)) == bool(code)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ('curl URL -d "$(touch ran)"', "a command substitution"),
        ("curl URL -d `touch ran`", "a command substitution"),
        ("curl URL -d ${A:-b}", "a parameter expansion"),
        ("curl --ntlm -u a:b URL", "--ntlm: snag has no such setting"),
        ("curl --sparkle 3 URL", "--sparkle: snag does not know this option"),
        ("curl -F f=@gone.txt URL", "--form: cannot read the file gone.txt"),
        ("curl URL -d a -d $'\\xff'", "--data: its value is not UTF-8"),
        ("curl -u ada URL", "--user: curl would ask for the password"),
        ("curl 'URL/{a,b}'", "--url: curl takes"),
        ("curl --path-as-is URL/a/../b", "--path-as-is: snag resolves"),
        ("$ curl URL | grep ok\nok", "a command other than curl"),
        ("curl -b cookies.txt URL", "--cookie: it reads cookies from a file"),
        ("curl URL | grep ok", "a command other than curl"),
        ("curl URL | jq -e .ok", "a command other than curl"),
    ],
)
def test_what_is_not_translated_is_listed_and_fails(project, command, reason):
    project.write("a.curl", "\n" + command.replace("URL", project.server.url))
    assert f"a.curl:2: {reason}" in project.run("import", "a.curl", "--out", "out", code=1)
    credentials = ["--env-file", "out/.env"] if (project.dir / "out/.env").exists() else []
    assert f"not imported: {reason}" in project.run("run", "out", *credentials, code=1)
    assert not (project.dir / "ran").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\ncurl 'http://a.test", "a.curl:2:6: this quote is not closed"),
        ("curl http://a.test -H", "a.curl:1: --header needs a value"),
        ("curl -v", "a.curl:1: this curl command has no URL"),
        ("curl a.test -d @- <<EOF\n", "a.curl:1:19: this here-document has no end"),
        ("wget http://a.test", "a.curl:1: there is no curl command in it"),
    ],
)
def test_a_broken_command_is_refused_with_its_place(project, text, message):
    project.write("a.curl", text)
    project.run("import", "a.curl", "--out", "out", code=2)
    assert message in project.stderr
    assert not (project.dir / "out").exists()
