"""What `snag import` writes, whatever it read."""

import random

import pytest

TOKEN = "k7-Hq2-zz"


def test_a_printed_script_reads_its_credentials_from_the_environment(project):
    command = project.write("c", f"curl {project.server.url}/a -H 'Authorization: Bearer {TOKEN}'")
    with command.open() as stdin:
        script = project.run("import", "-", stdin=stdin)
    assert script.startswith('let token = env("TOKEN");\n')
    assert project.stderr == "Set these environment variables first: TOKEN\n"
    assert [path.name for path in project.dir.iterdir()] == ["c"]
    assert project.server.seen == []

    project.env["TOKEN"] = "other"
    project.run(project.write("a.snag", script))
    assert project.server.header("authorization") == ["Bearer other"]


def test_several_scripts_need_a_folder(project):
    project.run(
        "import", project.write("a.curl", "curl a.test"), project.write("b.curl", "curl b.test"), code=2
    )
    assert "name a folder for it with --out" in project.stderr


def test_nothing_is_overwritten_without_force(project):
    project.write("a.curl", "curl a.test -u ada:hunter-22")
    project.write("out/.gitignore", "build")
    project.write("out/.env", "MINE=1\n")
    project.run("import", "a.curl", "--out", "out", code=2)
    assert "already exists (use --force to overwrite)" in project.stderr
    assert sorted(path.name for path in (project.dir / "out").iterdir()) == [".env", ".gitignore"]

    project.run("import", "a.curl", "--out", "out", "--force")
    assert project.read("out/.gitignore") == "build\n.env\n"
    assert (project.dir / "out/.env").stat().st_mode & 0o777 == 0o600


def test_a_link_does_not_lead_the_files_out_of_the_folder(project):
    project.write("a.curl", "curl a.test")
    kept = project.write("elsewhere/kept", "kept")
    (project.dir / "out").mkdir()
    (project.dir / "out/suite.toml").symlink_to(kept)
    (project.dir / "out/tests").symlink_to(kept.parent)
    project.run("import", "a.curl", "--out", "out", "--force", code=2)
    assert "out/tests is a link" in project.stderr

    (project.dir / "out/tests").unlink()
    project.run("import", "a.curl", "--out", "out", "--force")
    assert [path.read_text() for path in kept.parent.iterdir()] == ["kept"]


def test_files_get_safe_names_of_their_own(project):
    names = ["in/users/new.hurl", "in/orders/new.hurl", "in/..a `b` *.hurl", "in/A b.hurl", "in/straße.HURL"]
    project.run("import", *(project.write(name, "GET http://a.test") for name in names), "--out", "out")
    written = {path.stem for path in (project.dir / "out/tests").iterdir()}
    assert written == {"users-new", "orders-new", "a-b", "A-b-2", "straße"}


def test_from_names_the_format_of_any_file(project):
    project.write("a.txt", "GET http://a.test")
    project.run("import", "a.txt", code=2)
    assert "cannot tell what a.txt holds" in project.stderr
    assert 'get("http://a.test")' in project.run("import", "--from", "hurl", "a.txt")


@pytest.mark.parametrize("seed", range(3))
def test_any_text_stays_text(project, seed):
    pieces = [
        "`",
        "${",
        "$",
        "{",
        "}",
        "\\",
        '"',
        '"#',
        "'",
        "#",
        "\n",
        "\r",
        "\t",
        "a",
        " ",
        "é",
        "\u2028",
        "\x01",
        " ghp_q7Zt4Kp9Wm2Xc5Vb8Nd1 ",
    ]
    chance = random.Random(seed)
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 8))) for _ in range(100)]

    def spelt(text):
        return "".join(f"\\u{{{ord(character):x}}}" for character in text)

    # Alone, around a variable, and as a password, which goes through .env.
    request = f"POST {project.server.url}\n"
    entries = (
        f"{request}`{t}`\n{request}`{t}{{{{v}}}}{t}`\n{request}[Multipart]\npassword: {t}\n"
        for t in map(spelt, texts)
    )
    project.write("a.hurl", "".join(entries))
    project.run("import", "a.hurl", "--out", "out")
    project.run("run", "out", "--env-file", "out/.env", "--var", "v=V")

    bodies = [request["body"] for request in project.server.seen]
    assert bodies[0::3] == texts
    assert bodies[1::3] == [f"{text}V{text}" for text in texts]
    assert [body.split("\r\n\r\n", 1)[1].rsplit("\r\n--", 1)[0] for body in bodies[2::3]] == texts
