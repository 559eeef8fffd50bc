"""Which files the paths on a command line stand for, and which of their tests are selected."""

import json
import os

import pytest

from support.restrictions import obey_permissions

TEST = '[[test]]\nid = "t"\nfile = "t.snag"\n'


def manifests(project, *paths):
    for path in paths:
        project.write(path, TEST)


def found(project, *arguments):
    return [test["suite_path"] for test in project.listed(*arguments)]


def test_a_walk_takes_three_names(project):
    manifests(project, "suite.toml", "b/snag.toml", "a/x.snag.toml", "other.toml", "my-suite.toml", "x.snag")
    assert found(project) == ["./a/x.snag.toml", "./b/snag.toml", "./suite.toml"]


@pytest.mark.parametrize("folder", [".git", "target", "node_modules", "dist", "build"])
def test_a_walk_skips_some_folders_unless_it_starts_there(project, folder):
    manifests(project, "a/suite.toml", f"a/{folder}/suite.toml")
    assert found(project) == ["./a/suite.toml"]
    assert found(project, f"a/{folder}/") == [f"a/{folder}/suite.toml"]


def test_a_walk_follows_no_symlink_below_its_root_and_opens_no_pipe(project):
    manifests(project, "real/suite.toml", "walked/snag.toml")
    (project.dir / "walked/link").symlink_to("../real")
    (project.dir / "walked/suite.toml").symlink_to("../real/suite.toml")
    os.mkfifo(project.dir / "walked/pipe.snag.toml")
    assert found(project, "walked") == ["walked/snag.toml"]
    assert found(project, "walked/link") == ["walked/link/suite.toml"]


def test_manifests_are_sorted_component_by_component(project):
    paths = ["B/suite.toml", "a/z/suite.toml", "a-b/suite.toml", "a.snag.toml", "é/suite.toml"]
    manifests(project, *paths)
    assert found(project, *reversed(paths)) == paths


def test_a_manifest_is_loaded_once_under_any_spelling(project):
    manifests(project, "a/suite.toml")
    (project.dir / "link").symlink_to("a")
    assert found(project, "a", "a/suite.toml", "link", "a/../a", ".") == ["./a/suite.toml"]


def test_a_manifest_linked_into_another_folder_is_a_suite_there_too(project):
    manifests(project, "a/suite.toml")
    (project.dir / "suite.toml").symlink_to("a/suite.toml")
    assert found(project, "a", "suite.toml") == ["a/suite.toml", "suite.toml"]


def test_a_named_file_is_a_manifest_whatever_its_name(project):
    manifests(project, "list", "-odd.txt", "api[v2]/suite.toml")
    assert found(project, "api[v2]", "--", "list", "-odd.txt") == ["-odd.txt", "api[v2]/suite.toml", "list"]


def test_a_lone_script_is_a_suite_of_one_test(project):
    project.write("api/sign.in.snag", "print(who);")
    (test,) = project.results("./api/sign.in.snag", "--var", "who=me").values()
    assert [test[key] for key in ("id", "name", "script", "output")] == [
        "./api/sign.in.snag::sign.in",
        "sign.in",
        "api/sign.in.snag",
        ["me"],
    ]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.toml", ["suite.toml"]),
        ("a/*", ["a/.hidden/suite.toml", "a/b/snag.toml", "a/build/suite.toml", "a/x.snag.toml"]),
        ("./?/*.toml", ["./a/x.snag.toml", "./é/suite.toml"]),
        ("[a-c]/", ["a/b/snag.toml", "a/x.snag.toml"]),
        ("**/suite.toml", ["a/.hidden/suite.toml", "a/build/suite.toml", "suite.toml", "é/suite.toml"]),
        ("a/**/b/*.toml", ["a/b/snag.toml"]),
    ],
)
def test_a_glob_is_expanded(project, pattern, expected):
    manifests(
        project, "suite.toml", "other.toml", "é/suite.toml", "a/x.snag.toml", "a/t.snag", "a/b/snag.toml"
    )
    manifests(project, "a/.hidden/suite.toml", "a/build/suite.toml")
    assert found(project, pattern) == expected
    assert found(project, f"{project.dir}/{pattern}") == [f"{project.dir}/{path}" for path in expected]


def test_a_glob_follows_symlinks_and_survives_their_loops(project):
    manifests(project, "real/suite.toml")
    (project.dir / "links").mkdir()
    for name, target in {
        "out": "../real",
        "here": ".",
        "again": ".",
        "self": "self",
        "gone": "nowhere",
    }.items():
        (project.dir / "links" / name).symlink_to(target)
    assert found(project, "links/*") == found(project, "links/**/*.toml") == ["links/out/suite.toml"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no suite files found (looked for suite.toml, snag.toml and *.snag.toml in `.`); `snag init`"),
        (
            ["*.toml", "."],
            "no suite files found (looked for suite.toml, snag.toml and *.snag.toml in `*.toml`, `.`)",
        ),
        (["nowhere"], "path does not exist: nowhere\n"),
        (["lsit"], "path does not exist: lsit\nDid you mean the command `snag list`?\n"),
        (["test"], "path does not exist: test\nDid you mean the command `snag run`?\n"),
        (["a.toml::b"], "path does not exist: a.toml::b\n"),
        (["a/[b"], "bad glob pattern `a/[b`: a `[` is never closed"),
        (["**.toml"], "bad glob pattern `**.toml`: `**` must be a whole component"),
    ],
)
def test_finding_nothing_is_an_error(project, arguments, message):
    project.run(*arguments, code=2)
    assert project.stderr.startswith(f"Error: {message}")


def test_a_manifest_that_was_passed_over_for_its_name_is_pointed_out(project):
    project.write("api/cargo.toml", "[package]")
    project.run("api", code=2)
    assert "Did you mean" not in project.stderr
    project.write("api/orders.toml", '[[test]]\nid = "a"\nfile = "a.snag"')
    project.run("api", code=2)
    assert "\nDid you mean `api/orders.toml`?" in project.stderr


@pytest.mark.parametrize(
    ("locked", "path", "message"),
    [
        ("a", ".", "cannot read ./a"),
        ("a", "a/suite.toml", "cannot read a/suite.toml"),
        ("a", "*/suite.toml", "cannot read a/suite.toml"),
        ("a/suite.toml", "a", "cannot read suite a/suite.toml"),
    ],
)
def test_what_cannot_be_read_is_an_error_rather_than_fewer_tests(project, locked, path, message):
    manifests(project, "suite.toml", "a/suite.toml")
    (project.dir / locked).chmod(0)
    project.run("list", path, code=2, preexec_fn=obey_permissions)
    (project.dir / locked).chmod(0o700)
    assert project.stderr == f"Error: {message}: Permission denied\n"


@pytest.fixture
def tagged(project):
    project.suite(a=("", 'name = "Cart één"\ntags = ["x", "slow"]'), ab=("", 'tags = ["xy"]'), c="")
    return project


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("-k Cart", "a"),
        ("-k cart", ""),
        ("-k suite.toml", ""),
        ("-k ab --filter c", "ab c"),
        ("-k a -e b", "a"),
        ("--exclude Cart -e c", "ab"),
        ("-k a.", ""),
        ("-t x", "a"),
        ("-t x --tag xy", "a ab"),
        ("-t x -k ab", ""),
        ("-t x -t xy --exclude-tag slow", "ab"),
        ("--regex -k ^a$", "a"),
        ("--regex -k a. -e ^Cart", "ab"),
        (r"--regex -k (?i)\bÉ\wN$", "a"),
        ("--regex -t x.", ""),
    ],
)
def test_filters(tagged, arguments, expected):
    lines = tagged.run("list", "-f", "jsonl", *arguments.split()).splitlines()
    assert [json.loads(line)["test_id"] for line in lines] == expected.split()


def test_a_bad_regular_expression_is_explained(tagged):
    tagged.run("--regex", "-e", "a(", code=2)
    assert tagged.stderr == "Error: invalid regular expression in filter `a(`: missing closing parenthesis\n"


def test_a_runaway_regular_expression_is_an_error_rather_than_a_mismatch(project):
    project.suite(t=("", f'name = "{"a" * 40}!"'))
    project.run("--regex", "-k", "^(a+)+$", code=2)
    assert "match limit exceeded" in project.stderr


@pytest.mark.parametrize("command", ["run", "list", "check"])
def test_an_empty_selection_is_a_warning_unless_it_is_to_fail(tagged, command):
    tagged.run(command, "-t", "x", "-k", "ab")
    assert tagged.stderr == "warning: no tests selected (3 found)\n"
    tagged.run(command, "-t", "x", "-k", "ab", "--fail-on-empty", code=2)
    assert tagged.stderr == "Error: no tests selected (3 found), and --fail-on-empty is set\n"
    tagged.run(command, "--fail-on-empty")


def test_a_folder_of_scripts_is_told_from_a_suite(project):
    project.write("tests/a.snag", "")
    project.run("tests", code=2)
    assert project.stderr.endswith("To run its scripts, name them, such as `tests/a.snag`.\n")
