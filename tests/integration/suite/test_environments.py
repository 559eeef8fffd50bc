"""`[from_env]`, dotenv files, `harness = false`, and cases in CSV and TSV files."""

import pytest

SECRET = "k7-Hq2-zebra"


def test_from_env_lies_over_its_files_variables_and_takes_their_types(project):
    project.env |= {"PORT": "81", "TOKEN": "t"}
    project.write("t.snag", "print([port, region, api]);")
    project.write(
        "suite.toml",
        """tests = ["t.snag"]
        from_env = { port = "PORT", region = "UNSET_REGION", api.id = "TOKEN" }
        variables = { port = 80, region = "eu", api.url = "u" }""",
    )
    assert project.results()["t"]["output"] == ['[81, "eu", #{"id": "t", "url": "u"}]']

    project.write("staging.toml", "variables.port = 82")
    assert project.results("--env-file", "staging.toml")["t"]["output"][0].startswith("[82,")
    assert project.results("--var", "port=83")["t"]["output"][0].startswith("[83,")

    project.env["PORT"] = SECRET
    project.run(code=2)
    assert "$PORT in [from_env], as port: it replaces an integer in ./suite.toml" in project.stderr
    assert SECRET not in project.stderr


def test_an_environment_files_from_env_is_typed_by_the_suite(project):
    project.env["LIMIT"] = "5"
    files = {"ci.toml": 'from_env.limit = "LIMIT"', "common.toml": "variables.limit = 1"}
    top = 'extends = "common.toml"'
    assert project.passes("print(limit + 1);", "--env-file", "ci.toml", top=top, files=files) == ["6"]


def test_a_variable_with_no_value_stops_only_a_run_that_needs_it(project):
    project.suite('from_env = { region = "UNSET_A", zone = "UNSET_B" }', t="print(region + zone);")
    project.run(code=2)
    assert project.stderr == (
        "Error: the environment variable UNSET_A is not set, "
        "and the variable `region` in [from_env] of ./suite.toml has no default\n"
        "the environment variable UNSET_B is not set, "
        "and the variable `zone` in [from_env] of ./suite.toml has no default\n"
        "Export what is missing, or pass --env-file or --var. A `.env` file is read only if --env-file names it.\n"
    )
    project.run("check")
    project.run("list")
    project.run("-e", "t")
    project.write("e.toml", 'variables.zone = "b"')
    assert project.results("--var", "region=a", "--env-file", "e.toml")["t"]["output"] == ["ab"]


@pytest.mark.parametrize(
    ("top", "message"),
    [
        (f'from_env.key = "{SECRET}"', "`key` in [from_env] must be the name of an environment variable"),
        ("from_env.key = 1", "`key` in [from_env] must be the name of an environment variable"),
        ('from_env.base_ulr = "URL"', "the variable `base_ulr` replaces nothing"),
    ],
)
def test_a_mistake_in_from_env_stops_the_run(project, top, message):
    project.suite(top, t="")
    project.run(code=2)
    assert message in project.stderr and SECRET not in project.stderr


@pytest.mark.parametrize(
    ("top", "is_masked"),
    [
        ('from_env.value = "SHOP_TOKEN"', True),
        ('from_env.value = "PLAIN"\nfrom_env.password = "PLAIN"', True),
        ('from_env.value = "PLAIN"\nfrom_env.key = "PLAIN"', True),
        ('from_env.value = "PLAIN"\nsecrets = ["PLAIN"]', True),
        ('from_env.value = "PLAIN"\nsecrets = ["value"]', True),
        ('from_env.value = "PLAIN"', False),
        ('from_env.value = "SHOP_TOKEN"\nnot_secret = ["SHOP_TOKEN"]', False),
    ],
)
def test_from_env_is_secret_if_either_name_is_sensitive(project, top, is_masked):
    project.env |= {"SHOP_TOKEN": SECRET, "PLAIN": SECRET}
    assert project.passes("print(`is ${value}`);", top=top) == ["is ***" if is_masked else f"is {SECRET}"]


@pytest.mark.parametrize("name", [".env", ".env.local", "conf/ci.env", "CI.ENV", ".Env.Local"])
def test_a_dotenv_file_feeds_env_and_from_env(project, name):
    files = {name: '\ufeff# local\r\nexport SHOP_REGION="eu\r\nwest" # note\r\nSHOP_ZONE=b\r\n'}
    script = 'assert_eq([region, env("SHOP_ZONE")], ["eu\\nwest", "b"]);'
    project.passes(script, "--env-file", name, top='from_env.region = "SHOP_REGION"', files=files)
    project.run(code=2)
    assert "SHOP_REGION is not set" in project.stderr


def test_a_name_that_ends_in_toml_is_no_dotenv_file(project):
    assert project.passes("print(a);", "--env-file", ".env.toml", files={".env.toml": "variables.a = 1"}) == [
        "1"
    ]


def test_the_real_environment_wins_and_then_the_last_entry(project):
    project.env["A"] = "real"
    files = {"1.env": "A=1\nB=1\nC=0\nC=1", "2.env": "A=2\nB=2"}
    script = 'print(env("A") + env("B") + env("C"));'
    assert project.passes(script, "--env-file", "1.env", "--env-file", "2.env", files=files) == ["real21"]


def test_a_value_takes_in_the_environment_and_the_entries_before_it(project):
    project.env |= {"PORT": "81", "CI_TOKEN": SECRET}
    files = {
        "1.env": "HOST=a\nPORT=80\nURL=${HOST}:${PORT}",
        "2.env": 'HOST=b\nBOTH="${URL} $HOST ${UNSET:-c} ${CI_TOKEN}"',
    }
    output = project.passes('print(env("BOTH"));', "--env-file", "1.env", "--env-file", "2.env", files=files)
    assert output == ["a:81 b c ***"]


def test_a_harness_gets_the_entries(project):
    top = "harness.command = 'echo $GREETING > seen; exec sleep 60'"
    script = 'eventually("10s", || assert_eq(read_text("seen"), "hello\\n"));'
    project.passes(script, "--env-file", ".env", top=top, files={".env": "GREETING=hello"})


def test_dotenv_entries_are_secret_by_name_or_by_list_even_if_nothing_reads_them(project):
    files = {".env": "DB_PASSWORD=one-zebra\nPIN=two-zebra\nREGION=three-zebra\nDB_TOKEN=test"}
    script = 'print("one-zebra two-zebra three-zebra latest");'
    output = project.passes(script, "--env-file", ".env", top='secrets = ["PIN"]', files=files)
    assert output == ["*** *** three-zebra latest"]


def test_a_broken_dotenv_file_is_placed(project):
    project.suite(files={".env": f"A=1\nB='{SECRET}\n"}, t="")
    project.run("--env-file", ".env", code=2)
    assert project.stderr == "Error: parsing dotenv file .env: line 2, column 3: this quote is never closed\n"


def test_an_environment_file_can_turn_the_harness_off(project):
    project.suite(
        "harness.command = 'exit 3'", {"off.toml": "harness = false", "on.toml": "harness = true"}, t=""
    )
    project.run("--env-file", "off.toml")
    project.run("--env-file", "off.toml", "--env-file", "on.toml", code=2)
    assert "harness" in project.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.csv", "name,zip\nnorth,00210\na;b,7\n,8\n"),
        ("c.CSV", '\ufeffsep=;\r\nPostcodes;\r\n name ;zip\r\nnorth;00210\r\n;\r\n"a;b";7\r\n;8'),
        ("c.tsv", "name\tzip\rnorth\t00210\ra;b\t7\r\t8\r"),
    ],
)
def test_each_row_is_a_case_of_strings(project, name, content):
    project.suite(files={name: content}, t=("print([zip]);", f'cases = "{name}"'))
    outputs = {id: test["output"] for id, test in project.results().items()}
    assert outputs == {"t[north]": ['["00210"]'], "t[a;b]": ['["7"]'], "t[3]": ['["8"]']}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,zip\na,1,2\n", "cannot read cases from c.csv: line 2: cell 3 has no heading on line 1"),
        ("name,zip\na,1\n\na,2\n", "duplicate test id `t[a]` in c.csv (line 4,"),
        ("name,zip\n", "c.csv has no cases"),
        (
            "name,baseUrl\na,1\n",
            "cases file c.csv: line 1, column 1: the variable `baseUrl` replaces nothing",
        ),
        ("name,zip\nZürich,1\n".encode("cp1252"), "c.csv: the file is not UTF-8 (line 2, column 2)"),
        ("name,zip\na,1\n".encode("utf-16"), "c.csv: the file is not UTF-8 (line 1, column 1)"),
    ],
)
def test_a_faulty_sheet_stops_the_run(project, content, message):
    project.suite(files={"c.csv": content}, t=("", 'cases = "c.csv"'))
    project.run(code=2)
    assert message in project.stderr


@pytest.mark.parametrize("options", [[], ["--no-harness"]])
def test_a_cell_is_not_searched_for_placeholders(project, options):
    files = {"c.csv": "text\nit is {temp} at {port}\n"}
    project.suite("harness.command = 'exec sleep 60'", files, t=("print(text);", 'cases = "c.csv"'))
    assert project.results(*options)["t[1]"]["output"] == ["it is {temp} at {port}"]
