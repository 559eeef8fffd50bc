"""Schemas inside OpenAPI descriptions, and the places where validators go wrong with them."""

import json

import pytest

from support.schemas import lines

VERSIONS = ["2.0", "3.0.3", "3.1.0", "3.2.0"]
STRING = {"type": "string"}
each_version = pytest.mark.parametrize("version", VERSIONS)


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def check(project, version, schemas, values, **options):
    """The errors of each value against the schema `It`."""
    description = json.dumps({"openapi": version, "components": {"schemas": schemas}})
    pointer = "#/components/schemas/It"
    if version == "2.0":
        description = json.dumps({"swagger": version, "definitions": schemas})
        description = description.replace("components/schemas", "definitions")
        pointer = "#/definitions/It"
    return lines(project, f"api.json{pointer}", values, {"api.json": description}, **options)


@each_version
@pytest.mark.parametrize("keyword", ["nullable", "x-nullable"])
def test_nullable_admits_null_whatever_stands_beside_it(project, version, keyword):
    forms = {"a": STRING, "b": ref("Name"), "c": {"allOf": [ref("Name")]}, "d": {"enum": ["x"]}}
    nulls = dict.fromkeys(forms)

    def verdict(nullable):
        properties = {name: form | {keyword: nullable} for name, form in forms.items()}
        return check(project, version, {"It": {"properties": properties}, "Name": STRING}, [nulls])[0]

    assert verdict(True) == ""
    assert [line[-8:] for line in verdict(False).split("\n")] == ["got null"] * 4


@pytest.mark.parametrize(
    "schema",
    [
        {"allOf": [ref("Name"), {"nullable": True}]},
        {"oneOf": [STRING | {"nullable": True}, {"type": "array", "nullable": True}]},
    ],
)
def test_nullable_may_stand_in_a_part(project, schema):
    null, number = check(project, "3.0.3", {"It": schema, "Name": STRING}, [None, 1])
    assert null == ""
    assert number.startswith("type: expected ")


def test_plain_json_schema_has_none_of_these_keywords(project):
    schema = {"type": "object", "nullable": True, "required": ["a"], "properties": {"a": {"writeOnly": True}}}
    assert lines(project, schema, [None, {}, {"a": 1}], direction="response") == [
        "type: expected an object, got null",
        'required: the required property "a" is missing',
        "",
    ]


ACCOUNT = {"properties": {"id": ref("Id"), "pin": {"allOf": [{"writeOnly": True}]}}}
REQUIRED = {"required": ["id", "pin"]}


@each_version
@pytest.mark.parametrize(
    "schema",
    [ACCOUNT | REQUIRED, {"allOf": [ref("Account"), REQUIRED]}, {"allOf": [ref("Account")]} | REQUIRED],
)
def test_a_property_is_required_in_its_own_direction(project, version, schema):
    schemas = {"It": schema, "Account": ACCOUNT, "Id": {"readOnly": True}}
    values = [{"id": 1}, {"pin": 1}, {"id": 1, "pin": 1}]
    no_id = 'required: the required property "id" is missing'
    shown = "pin writeOnly: this property is write-only, and must not be in a response"

    assert check(project, version, schemas, values, direction="request") == [
        no_id.replace("id", "pin"),
        "",
        "",
    ]
    fits, both, one = check(project, version, schemas, values, direction="response")
    assert (fits, set(both.split("\n")), one) == ("", {no_id, shown}, shown)
    assert check(project, version, schemas, values) == ["", no_id, ""]


CAT = {"properties": {"lives": {"type": "integer"}}}
DOG = {"required": ["bark"]}
NO_BARK = 'required: the required property "bark" is missing'
UNKNOWN = 'kind discriminator: expected a value for which the discriminator has a schema, got "Fish"'


@pytest.mark.parametrize("keyword", ["oneOf", "anyOf"])
def test_the_branch_that_a_discriminator_names_decides(project, keyword):
    mapping = {"hound": "#/components/schemas/Dog", "puppy": "Dog"}
    union = {keyword: [ref("Cat"), ref("Dog")], "discriminator": {"propertyName": "kind", "mapping": mapping}}
    values = [
        {"kind": "Dog", "bark": 1},
        *({"kind": kind} for kind in ("Cat", "Dog", "hound", "puppy", "Fish")),
        {},
    ]
    assert check(project, "3.1.0", {"It": union, "Cat": CAT, "Dog": DOG, "Fish": {}}, values) == [
        *["", ""],
        *[NO_BARK] * 3,
        UNKNOWN,
        'discriminator: the required property "kind" is missing',
    ]


def family(version):
    discriminator = "kind" if version == "2.0" else {"propertyName": "kind"}
    children = {"Cat": {"allOf": [ref("Pet"), CAT]}, "Dog": {"allOf": [ref("Pet"), DOG]}}
    return {"Pet": {"discriminator": discriminator}} | children


@each_version
def test_a_parent_hands_over_to_its_child_without_looping(project, version):
    values = [{"kind": "Dog", "bark": 1}, {"kind": "Pet"}, {"kind": "Dog"}, {"kind": "Fish"}]
    assert check(project, version, family(version) | {"It": ref("Pet")}, values) == ["", "", NO_BARK, UNKNOWN]
    assert check(project, version, family(version) | {"It": ref("Dog")}, values[::2]) == ["", NO_BARK]


def test_a_union_may_be_the_parent_of_its_own_branches(project):
    schemas = family("3.0.3") | {"It": ref("Pet")}
    schemas["Pet"]["oneOf"] = [ref("Cat"), ref("Dog")]
    assert check(project, "3.0.3", schemas, [{"kind": "Cat"}, {"kind": "Dog"}]) == ["", NO_BARK]


def test_branches_may_inherit_their_discriminator(project):
    schemas = family("3.0.3") | {"It": {"oneOf": [ref("Cat"), ref("Dog")]}}
    assert check(project, "3.0.3", schemas, [{"kind": "Dog", "bark": 1}, {"kind": "Dog"}]) == ["", NO_BARK]


def test_a_tag_that_names_nothing_may_be_listed_by_a_branch(project):
    schemas = {
        "It": {"oneOf": [ref("Cat"), ref("Dog")], "discriminator": {"propertyName": "kind"}},
        "Cat": {"properties": {"kind": {"enum": ["cat"]}}},
        "Dog": {"properties": {"kind": {"const": "dog"}}} | DOG,
    }
    values = [{"kind": "cat"}, {"kind": "dog"}, {"kind": "Fish"}]
    assert check(project, "3.1.0", schemas, values) == ["", NO_BARK, UNKNOWN]


def test_the_default_mapping_takes_the_rest(project):
    union = {
        "oneOf": [ref("Cat"), ref("Dog")],
        "discriminator": {"propertyName": "kind", "defaultMapping": "Dog"},
    }
    values = [{"kind": "Cat"}, {"kind": "Fish"}, {"bark": 1}]
    assert check(project, "3.2.0", {"It": union, "Cat": CAT, "Dog": DOG}, values) == ["", NO_BARK, ""]


@each_version
@pytest.mark.parametrize("bits", [32, 64])
def test_the_ranges_of_integer_formats_are_exact(project, version, bits):
    end = 2 ** (bits - 1)
    found = check(
        project,
        version,
        {"It": {"type": "integer", "format": f"int{bits}"}},
        [1.0, end - 1, -end, end, -end - 1],
    )
    words = f"format: expected a number in the range of int{bits}, got "
    assert found == ["", "", "", f"{words}{end}", f"{words}{-end - 1}"]


def test_a_duration_may_have_the_forms_that_go_java_and_python_give_it(project):
    found = check(
        project,
        "3.1.0",
        {"It": {"format": "duration"}},
        ["PT1H30S", "-P1DT1.5S", "1m30.5s", "5", "5 min", "P1DT"],
    )
    assert [line[:27] for line in found] == ["", "", "", *["format: expected a duration"] * 3]
    assert lines(project, {"format": "duration"}, ["5m"])[0].startswith("format: expected a duration")


def test_bytes_are_base64_in_either_alphabet(project):
    found = check(project, "3.0.3", {"It": {"format": "byte"}}, ["", "YQ==", "_-8", "YQ=", "a b"])
    assert [line[:23] for line in found] == ["", "", "", *["format: expected base64"] * 2]


@each_version
def test_what_stands_beside_a_reference_counts_from_3_1(project, version):
    found = check(project, version, {"It": ref("Name") | {"maxLength": 1}, "Name": STRING}, ["ab"])
    assert found == ["maxLength: expected at most 1 character, got 2" if version >= "3.1" else ""]


@each_version
@pytest.mark.parametrize("schema", [{"exclusiveMinimum": 0}, {"minimum": 0, "exclusiveMinimum": True}])
def test_either_form_of_an_exclusive_bound_works(project, version, schema):
    assert check(project, version, {"It": schema}, [1, 0]) == [
        "",
        "exclusiveMinimum: expected more than 0, got 0",
    ]


@each_version
def test_a_flaw_fails_only_the_values_that_reach_it(project, version):
    examples = {"example": ref("Gone"), "x-sample": ref("Gone")}
    schemas = {"It": {"properties": {"a": ref("Gone"), "b": STRING | examples}}, "Other": {"type": 5}}
    untouched, reached = check(project, version, schemas, [{"b": "x"}, {"a": 1}])
    assert untouched == ""
    assert "api.json:1:" in reached
    assert "/It/properties/a/$ref: cannot resolve" in reached


def test_a_file_takes_the_dialect_of_the_description_that_refers_to_it(project):
    files = {
        "api.yaml": "openapi: 3.0.3\ncomponents: {schemas: {It: {$ref: parts/name.yaml}}}",
        "parts/name.yaml": "{type: string, nullable: true}",
    }
    project.passes(
        """
        assert_eq(schema_errors((), "parts/name.yaml").len(), 1);
        assert_schema((), "api.yaml#/components/schemas/It");
        assert_eq(schema_errors((), "parts/name.yaml").len(), 1);
        """,
        files=files,
    )


def test_anchors_are_found_in_a_description_but_not_in_its_examples(project):
    schemas = {
        "A": {"examples": [{"$anchor": "name"}]},
        "B": STRING | {"$anchor": "name"},
        "It": {"$ref": "#name"},
    }
    assert check(project, "3.1.0", schemas, ["a", 1]) == ["", "type: expected a string, got 1"]


def test_yaml_has_the_core_schema_and_merge_keys(project):
    text = """
        swagger: 2.0
        x-base: &base {type: object, required: [200]}
        definitions:
          It:
            <<: *base
            required: ["200"]
            properties:
              200: {enum: [NO, on, 2030-01-31, 1:30]}
    """
    values = [*({"200": text} for text in ("NO", "on", "2030-01-31", "1:30")), []]
    found = lines(project, "api.yaml#/definitions/It", values, {"api.yaml": text})
    assert found == [""] * 4 + ["type: expected an object, got an array"]


@pytest.mark.parametrize("pointer", ["", "#/components/schemas", "#/paths/~1a/get/responses/200"])
def test_a_part_of_a_description_that_is_no_schema_is_refused(project, pointer):
    text = "openapi: 3.1.0\ncomponents: {schemas: {}}\npaths: {/a: {get: {responses: {200: {content: {}}}}}}"
    found = lines(project, f"api.yaml{pointer}", [1], {"api.yaml": text})
    assert "this part of an OpenAPI description is no schema" in found[0]


HOLDERS = {
    "api.yaml": "openapi: 3.1.0\ncomponents: {responses: {Gone: {description: a}}, schemas: {Any: {title: a}}}\n"
    "paths: {/a: {get: {responses: {200: {content: {application/json: {schema: {type: string}}}}}}}}",
    "all.yaml": "$defs: {Text: {type: string}}\nmodels: {Text: {type: string}, Any: {title: a}}",
}


@pytest.mark.parametrize(
    "place",
    [
        "api.yaml#/paths/~1a",
        "api.yaml#/paths/~1a/get/responses/200/content",
        "api.yaml#/components/responses/Gone",
        "all.yaml#/$defs",
        "all.yaml#/models",
    ],
)
def test_a_pointer_that_stops_short_of_its_schema_is_refused(project, place):
    assert "this has no keyword of a schema, so any value would fit" in lines(project, place, [1], HOLDERS)[0]


@pytest.mark.parametrize("place", ["api.yaml#/components/schemas/Any", "all.yaml#/models/Any"])
def test_a_schema_may_be_meant_to_accept_everything(project, place):
    assert lines(project, place, [1], HOLDERS) == [""]
