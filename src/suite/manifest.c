#include "suite/manifest.h"

#include "suite/assignment.h"
#include "suite/from_env.h"
#include "suite/harness.h"
#include "suite/join.h"
#include "suite/key_types.h"
#include "suite/openapi.h"
#include "suite/patterns.h"

static const KeyType one_test = {
    ACCEPTS(DATA_TABLE), .table = &test_keys,
    .constraints = "\"oneOf\": [{\"required\": [\"file\"]}, {\"required\": [\"generate\"]}]"};
static const KeyType key_tests = {ACCEPTS(DATA_ARRAY), "an array of tables, written [[test]]", key_keep,
                                  .item = &one_test};

#define FIELD(member) KEY_FIELD(Manifest, member)

static const Key suite_rows[] = {
    {"title", &key_string, FIELD(suite.title), "What reports call the suite", .alias = "name"},
    {"timeout", &key_timeout, FIELD(suite.timeout), "The time allowed to each test that sets none"},
    {"variables", &key_variables, FIELD(inheritable.variables), "Constants that every script can read",
     .alias = "vars"},
    {"from_env", &key_from_env, FIELD(inheritable.variables),
     "Variables that take their values from the environment variables named here"},
    {"setup", &key_hooks, FIELD(suite.setup), "Scripts that run before each test, after before_each"},
    {"teardown", &key_teardown, FIELD(suite.teardown), "Scripts that run after each test, before after_each"},
    {"before_all", &key_hooks, FIELD(suite.before_all), "Scripts that run once, before all the tests"},
    {"after_all", &key_hooks, FIELD(suite.after_all), "Scripts that run once, after all the tests"},
    {"before_each", &key_hooks, FIELD(suite.before_each), "Scripts that run first in each test"},
    {"after_each", &key_hooks, FIELD(suite.after_each), "Scripts that run last in each test"},
    {"cookies", &key_bool, FIELD(suite.cookies), "Whether each test gets a cookie jar"},
    {"secrets", &key_strings, FIELD(inheritable.secrets),
     "Variables, dotted paths into them, or environment variables, whose values are masked"},
    {"not_secret", &key_strings, FIELD(inheritable.not_secret), "Names and values that only look secret"},
    {"extends", &key_path, FIELD(extends),
     "A parent manifest, whose hooks, variables and settings are inherited"},
    {"http", &key_http, FIELD(inheritable.http), "Client settings"},
    {"harness", &key_harnesses, FIELD(suite.harnesses),
     "The service to start before the tests, or several in order"},
    {"openapi", &key_openapi, FIELD(suite.openapi), "The OpenAPI description that every exchange is held to",
     .alias = "swagger"},
    {"test", &key_tests, FIELD(test_tables), "The tests, in order"},
    {"tests", &key_patterns, FIELD(patterns),
     "Patterns such as tests/**/*.snag. Each script that matches is a test."},
    {"tags", &key_strings, FIELD(suite.tags),
     "Tags for every test of the suite, and of the suites that extend it"},
    {0},
};

const KeyTable suite_keys = {suite_rows, "at the top level"};

static void wrap_hooks(Arena *arena, Suite *suite, const Suite *parent) {
    suite->before_each = hooks_join(arena, parent->before_each, suite->before_each);
    suite->setup = hooks_join(arena, parent->setup, suite->setup);
    suite->teardown = hooks_join(arena, suite->teardown, parent->teardown);
    suite->after_each = hooks_join(arena, suite->after_each, parent->after_each);
}

static void apply_overlays(Arena *arena, Suite *suite, const Overlay *own, const Overlay *files) {
    suite->variables = layers_join(arena, own->variables, files->variables);
    suite->http = layers_join(arena, own->http, files->http);
    suite->secrets = strings_join(arena, own->secrets, files->secrets);
    suite->not_secret = strings_join(arena, own->not_secret, files->not_secret);
}

static void inherit_defaults(Manifest *manifest, const Manifest *parent) {
    manifest->suite.parent = &parent->suite;
    manifest->suite.timeout = parent->suite.timeout;
    manifest->suite.cookies = parent->suite.cookies;
    manifest->suite.openapi = parent->suite.openapi;
    manifest->suite.tags = parent->suite.tags;

    // `secrets` add up, since naming one more must never expose another. `not_secret` is only a default.
    manifest->inheritable = parent->inheritable;
    if (data_get(&manifest->document.root, "not_secret"))
        manifest->inheritable.not_secret = (Strings){0};
}

static void add_inputs(Inputs *inputs, const Manifest *manifest) {
    const Suite *suite = &manifest->suite;
    const Hooks hooks[] = {suite->before_all, suite->before_each, suite->setup,
                           suite->teardown,   suite->after_each,  suite->after_all};
    for (size_t index = 0; index < COUNT_OF(hooks); index++)
        inputs_add_hooks(inputs, hooks[index]);
    inputs_add_certificates(inputs, manifest->inheritable.http);
    if (suite->openapi && !suite->openapi->source.is_url)
        (void)inputs_add(inputs, suite->openapi->source.location, INPUT_DESCRIPTION);
}

bool manifest_read_suite(Manifest *manifest, const Manifest *parent, Catalog *catalog) {
    const Document *document = &manifest->document;
    Suite *suite = &manifest->suite;
    *suite = (Suite){.path = document->path, .title = "Untitled suite", .cookies = true};
    if (parent)
        inherit_defaults(manifest, parent);
    if (!document_read_keys(document, &suite_keys, &document->root, manifest))
        return false;

    add_inputs(&catalog->inputs, manifest);
    if (parent)
        wrap_hooks(document->arena, suite, &parent->suite);
    apply_overlays(document->arena, suite, &manifest->inheritable, &catalog->overlay);
    if (document->arena->failed)
        return fail_out_of_memory(document->error);
    return from_env_resolve(suite, catalog->assignments, document->arena, document->error) &&
           assignments_for_suite(catalog->assignments, document->arena, suite, document->error);
}
