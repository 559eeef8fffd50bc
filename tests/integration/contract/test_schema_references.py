"""References between schemas and files, flaws in schemas, and the limits of validation."""

import json

import pytest

from support.schemas import lines, outcomes

NOT_INTEGER = 'type: expected an integer, got "a"'
FAILURE = "cannot check against the schema: "


@pytest.mark.parametrize(
    ("reference", "definitions"),
    [
        ("#/$defs/a~1b%20~0", {"a/b ~": {"type": "integer"}}),
        ("#/$defs/a/allOf/1", {"a": {"allOf": [False, {"type": "integer"}]}}),
        ("#name", {"a": {"$anchor": "name", "type": "integer"}}),
        ("urn:b#/not", {"a": {"$id": "urn:b", "not": {"type": "integer"}}}),
        (
            "https://a.example/b/c",
            {
                "a": {"$id": "https://a.example/b/c", "$ref": "../d"},
                "b": {"$id": "https://a.example/d", "type": "integer"},
            },
        ),
        ("#name", {"a": {"const": {"$anchor": "name"}}, "b": {"$anchor": "name", "type": "integer"}}),
    ],
)
def test_a_reference_within_a_schema(project, reference, definitions):
    assert lines(project, {"$ref": reference, "$defs": definitions}, [1, "a"]) == ["", NOT_INTEGER]


def test_a_reference_is_relative_to_its_own_file(project):
    files = {
        "my schemas/order.yaml": "properties: {n: {$ref: 'parts/line.json#/$defs/n'}}",
        "my schemas/parts/line.json": '\ufeff{"$defs": {"n": {"$ref": "../n.yaml"}}}',
        "my schemas/n.yaml": "\ufeff# a count\r\ntype: integer\r\n",
        "n.yaml": "type: string",
    }
    for schema in ("my schemas/order.yaml", {"$ref": "my%20schemas/order.yaml"}):
        assert lines(project, schema, [{"n": 1}, {"n": "a"}], files) == ["", f"n {NOT_INTEGER}"]


def test_files_side_by_side_find_each_other_whatever_their_ids(project):
    files = {
        "a.json": '{"$id": "https://a.example/a.json", "$ref": "b.json"}',
        "b.json": '{"type": "integer"}',
    }
    assert lines(project, "a.json", [1, "a"], files) == ["", NOT_INTEGER]


def test_refs_gives_files_and_folders_for_uris(project):
    files = {"copies/v1/a.json": '{"$ref": "urn:n"}', "n.yaml": "type: integer"}
    refs = {"https://a.example/": "copies", "urn:n": "n.yaml"}
    assert lines(project, {"$ref": "https://a.example/v1/a.json"}, [1, "a"], files, refs=refs) == [
        "",
        NOT_INTEGER,
    ]


def test_nothing_is_fetched(project, server):
    uri = f"{server.url}/schema.json"
    by_reference, by_path = outcomes(project, [({"$ref": uri}, 1), (uri, 1)])
    assert by_reference.endswith(f"no file is known for {uri}, and nothing is fetched from the network")
    assert by_path.endswith("is not the path of a file, and nothing is fetched from the network")
    assert server.paths() == ["/cases"]


def test_an_id_in_one_file_is_not_seen_from_another(project):
    cases = [("a.json", 1), ({"$ref": "urn:a"}, 1)]
    first, second = outcomes(project, cases, {"a.json": '{"$id": "urn:a"}'})
    assert first == []
    assert "no file is known for urn:a" in second


@pytest.mark.parametrize(
    ("draft", "anchor", "reference"),
    [
        ("2020-12", {"$dynamicAnchor": "node"}, {"$dynamicRef": "#node"}),
        ("2019-09", {"$recursiveAnchor": True}, {"$recursiveRef": "#"}),
    ],
)
def test_a_dynamic_reference_leads_to_the_outermost_anchor(project, draft, anchor, reference):
    files = {"tree.json": json.dumps(anchor | {"properties": {"child": reference}})}
    named = {"$ref": "tree.json", "required": ["name"]}
    value = {"name": "a", "child": {}}
    assert lines(project, named, [value], files, draft=draft) == [""]
    assert lines(project, named | anchor, [value], files, draft=draft) == [
        'child required: the required property "name" is missing'
    ]


def test_a_meta_schema_chooses_the_vocabularies(project):
    def verdict(vocabulary):
        listed = {"https://json-schema.org/draft/2020-12/vocab/core": True, vocabulary: True}
        files = {"meta.json": json.dumps({"$vocabulary": listed})}
        return lines(
            project, {"$schema": "urn:meta", "type": "integer"}, ["a"], files, refs={"urn:meta": "meta.json"}
        )

    assert verdict("https://json-schema.org/draft/2020-12/vocab/validation") == [NOT_INTEGER]
    assert verdict("https://json-schema.org/draft/2020-12/vocab/applicator") == [""]
    assert verdict("urn:mine")[0].endswith("it requires the unknown vocabulary `urn:mine`")


FLAWS = [
    ({"minimum": "3"}, '#/minimum: `minimum` must be a number, not "3"'),
    ({"minLength": -1}, "#/minLength: `minLength` must be a whole number that is not negative, not -1"),
    ({"required": "id"}, '#/required: `required` must be an array of names, not "id"'),
    ({"required": [1]}, "#/required/0: each entry of `required` must be a name in a string, not 1"),
    ({"type": "int"}, '#/type: `type` must be "null", "boolean", "integer", "number", "string", "array" or'),
    ({"enum": {}}, "#/enum: `enum` must be an array, not an object"),
    ({"multipleOf": 0}, "#/multipleOf: `multipleOf` must be above zero"),
    ({"uniqueItems": 1}, "#/uniqueItems: `uniqueItems` must be a boolean, not 1"),
    ({"items": [True]}, "#/items: `items` must be one schema in 2020-12, which has `prefixItems`"),
    ({"allOf": {}}, "#/allOf: `allOf` must be an array of schemas, not an object"),
    (
        {"properties": {"a": "string"}},
        '#/properties/a: a schema must be an object or a boolean, not "string"',
    ),
    ({"pattern": "("}, "#/pattern: invalid regular expression `(`: missing closing parenthesis"),
    ({"not": {"$ref": "#/$defs/a"}}, "#/not/$ref: cannot resolve `#/$defs/a`: there is no `$defs` in #"),
    ({"anyOf": [True, {"$ref": "#a"}]}, "#/anyOf/1/$ref: cannot resolve `#a`: there is no anchor `a`"),
    ({"$ref": "gone.json"}, "#/$ref: cannot resolve `gone.json`: cannot read gone.json: No such file"),
    ({"$schema": "urn:mine"}, "#: cannot use the `$schema` `urn:mine`: no file is known for urn:mine"),
    ("flawed.yaml", "flawed.yaml:3:5 #/properties/a/maxItems: `maxItems` must be a number"),
    ("broken.yaml", "cannot read broken.yaml: did not find expected ',' or ']' at line 2 column 2"),
    ("broken.json", "cannot read broken.json: expected a key in double quotes at line 1 column 9"),
    ("empty.yaml", "cannot read empty.yaml: it is empty"),
    (
        "flawed.yaml#/properties/b",
        "cannot resolve `#/properties/b`: there is no `b` in flawed.yaml#/properties",
    ),
]


def test_a_flaw_is_an_error_with_its_place_whatever_the_value(project):
    files = {
        "flawed.yaml": "properties:\n  a:\n    maxItems: many\n",
        "broken.yaml": "a: [1\nb: 2\n",
        "broken.json": '{"a": 1,}',
        "empty.yaml": "# nothing\n",
    }
    expected = [FAILURE + words for _, words in FLAWS]
    found = outcomes(project, [(schema, None) for schema, _ in FLAWS], files)
    assert [one[: len(words)] for one, words in zip(found, expected, strict=True)] == expected


@pytest.mark.parametrize("schema", [{"$ref": "#"}, {"not": {"$ref": "#"}}, {"anyOf": [{"$ref": "#"}, True]}])
def test_a_cycle_of_references_is_never_a_pass(project, schema):
    assert "references form a cycle, or apply more than the limit of 256" in lines(project, schema, [1])[0]


def test_a_schema_may_recur_as_deep_as_a_value_may_nest(project):
    script = """
        let value = 1;
        for level in 0..%d { value = [value]; }
        assert_schema(value, #{ anyOf: [#{ type: "integer" }, #{ type: "array", items: #{ "$ref": "#" } }] });
    """
    project.passes(script % 512)
    assert "512" in project.fails(script % 513)


def test_schemas_that_nest_too_deep_are_refused(project):
    chain = {str(n): {"$ref": f"#/$defs/{n + 1}"} for n in range(100)} | {"100": {"items": {"$ref": "#"}}}
    value = json.loads("[" * 50 + "]" * 50)
    found = lines(project, {"$ref": "#/$defs/0", "$defs": chain}, [value])
    assert found[0].endswith("schemas are nested deeper than the limit of 4,096")


@pytest.mark.slow
def test_an_exponential_one_of_ends_at_the_limit(project):
    levels = {str(n): {"oneOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(60)} | {"60": True}
    schema = {"not": {"$ref": "#/$defs/0"}, "$defs": levels}
    assert "gave up at the limit of 10 million steps" in lines(project, schema, [1])[0]


def test_a_deep_tree_of_tagged_unions_is_not_exponential(project):
    branches = [
        {
            "properties": {"left": {"$ref": "#"}, "op": {"const": op}, "n": {"type": "integer"}},
            "required": ["op"],
        }
        for op in "+-*/"
    ]

    def tree(leaf):
        for _ in range(60):
            leaf = {"left": leaf, "op": "/"}
        return leaf

    values = [tree({"op": "*", "n": 1}), tree({"op": "*", "n": "a"})]
    assert lines(project, {"oneOf": branches}, values) == ["", "left." * 60 + f"n {NOT_INTEGER}"]


def test_a_runaway_pattern_is_never_a_pass(project):
    found = lines(project, {"not": {"pattern": "^(a+)+$"}}, ["a" * 60 + "!"])
    assert found[0].startswith(f"{FAILURE}#/not: gave up on the regular expression `^(a+)+$`")


def test_an_alias_bomb_ends_at_the_limit(project):
    levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(30)]
    files = {"bomb.yaml": "\n".join(["a0: &a0 x", *levels, "enum: *a30"])}
    assert (
        "aliases that stand for more than the limit of 32 MiB at line"
        in lines(project, "bomb.yaml", [1], files)[0]
    )


def test_the_deadline_stops_a_validation(project):
    script = """
        let value = [1];
        for level in 0..60 { value = [value, value]; }
        assert_schema(value, #{ items: #{ "$ref": "#" } });
    """
    project.suite('timeout = "200ms"', t=script)
    assert project.results(code=1)["t"]["status"] == "timed_out"
