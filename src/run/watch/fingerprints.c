#include "run/watch/fingerprints.h"

#include "suite/env_file.h"
#include "suite/references.h"

#include "contract/openapi/contract.h"

static void add_string(Digest *digest, const char *string) {
    digest_add_text(digest, text_of(string ? string : ""));
}

static void add_strings(Digest *digest, Strings strings) {
    digest_add_number(digest, strings.count);
    for (size_t index = 0; index < strings.count; index++)
        add_string(digest, strings.items[index]);
}

// Without positions, which move when a line is added above.
static void add_data(Digest *digest, const Data *data) {
    digest_add_number(digest, data->type);
    switch (data->type) {
    case DATA_NULL:
        break;
    case DATA_BOOL:
        digest_add_number(digest, data->boolean);
        break;
    case DATA_INTEGER:
        digest_add_number(digest, (uint64_t)data->integer);
        break;
    case DATA_FLOAT:
        digest_add_text(digest, (Text){(const char *)&data->number, sizeof data->number});
        break;
    case DATA_BIG_INTEGER:
    case DATA_STRING:
        digest_add_text(digest, data->text);
        break;
    case DATA_ARRAY:
        digest_add_number(digest, data->array.count);
        for (size_t index = 0; index < data->array.count; index++)
            add_data(digest, &data->array.items[index]);
        break;
    case DATA_TABLE:
        digest_add_number(digest, data->table.count);
        for (size_t index = 0; index < data->table.count; index++) {
            digest_add_text(digest, data->table.members[index].key);
            add_data(digest, &data->table.members[index].value);
        }
        break;
    }
}

static void add_layers(Digest *digest, Layers layers) {
    digest_add_number(digest, layers.count);
    for (size_t index = 0; index < layers.count; index++) {
        add_string(digest, layers.items[index].path);
        add_data(digest, layers.items[index].table);
    }
}

static void add_hooks(Digest *digest, Hooks hooks) {
    digest_add_number(digest, hooks.count);
    for (size_t index = 0; index < hooks.count; index++) {
        add_string(digest, hooks.items[index].path);
        digest_add_number(digest, hooks.items[index].always);
    }
}

// A suite that comes to extend another is not the one it was.
static void add_ancestry(Digest *digest, const Suite *suite) {
    for (; suite; suite = suite->parent)
        add_string(digest, suite->path);
}

static void add_file(Digest *digest, FileWatch *files, const char *path) {
    digest_add_number(digest, file_watch_add(files, path));
}

// A description or a schema, with the files that it refers to.
static void add_document(Digest *digest, Fingerprints *fingerprints, const char *path) {
    Strings paths = references_reach(fingerprints->inputs, path);
    for (size_t index = 0; index < paths.count; index++)
        add_file(digest, fingerprints->files, paths.items[index]);
}

static void add_schemas(Digest *digest, Fingerprints *fingerprints, const Script *script, const char *path) {
    Arena *arena = &fingerprints->inputs->arena;
    for (size_t index = 0; index < script->mention_count; index++)
        if (script->mentions[index].kinds & MENTION_SCHEMA)
            add_document(digest, fingerprints, reference_path(arena, path, script->mentions[index].name));
}

// Takes the group.
static void add_scripts(Digest *digest, Fingerprints *fingerprints, ScriptGroup *group) {
    for (size_t index = 0; index < group->members.count; index++) {
        Input *input = group->members.items[index];
        add_file(digest, fingerprints->files, input->path);

        const Script *script = input_script(fingerprints->inputs, input);
        add_schemas(digest, fingerprints, script, input->path);
        if (script->computes_code)
            digest_add_number(digest, fingerprints->all_scripts);
    }
    script_group_free(group);
}

// Any script may be what a computed `import` names, but for those that are tests.
static Digest sum_possible_modules(const Inputs *inputs, const FileWatch *files) {
    Digest sum = 0;
    for (size_t index = 0; index < files->files.count; index++) {
        const WatchedFile *file = files->files.items[index];
        const Input *input = table_get(&inputs->by_path, text_of(file->path));
        bool is_test = input && input->is_tested;
        bool is_script = is_script_path(file->path) || text_ends_with(text_of(file->path), TEXT(".rhai"));
        if (!file->is_folder && !is_test && is_script)
            sum += file->stamp;
    }
    return sum;
}

Fingerprints fingerprints_begin(Inputs *inputs, FileWatch *files) {
    Fingerprints fingerprints = {inputs, files, .all_scripts = sum_possible_modules(inputs, files)};
    for (size_t index = 0; index < inputs->files.count; index++) {
        const Input *input = inputs->files.items[index];
        if (input->kind == INPUT_CERTIFICATE)
            add_file(&fingerprints.certificates, files, input->path);
        if (input->kind != INPUT_ENV_FILE)
            continue;

        add_file(&fingerprints.env_files, files, input->path);
        if (is_dotenv_path(input->path))
            add_file(&fingerprints.dotenv_files, files, input->path);
    }
    return fingerprints;
}

static Digest files_of_suite(Fingerprints *fingerprints, const Suite *suite) {
    Digest digest = DIGEST_EMPTY;
    digest_add_number(&digest, fingerprints->certificates);
    digest_add_number(&digest, fingerprints->env_files);
    if (suite->openapi && !suite->openapi->source.is_url)
        add_document(&digest, fingerprints, suite->openapi->source.location);

    ScriptGroup group = script_group_start(fingerprints->inputs);
    script_group_add_each_hooks(&group, suite);
    for (; suite; suite = suite->parent) {
        add_file(&digest, fingerprints->files, suite->path);
        script_group_add_hooks(&group, suite->before_all);
        script_group_add_hooks(&group, suite->after_all);
    }
    add_scripts(&digest, fingerprints, &group);
    return digest;
}

Digest fingerprint_of_test(Fingerprints *fingerprints, const Test *test) {
    if (fingerprints->latest_suite != test->suite) {
        fingerprints->latest_suite = test->suite;
        fingerprints->latest_suite_files = files_of_suite(fingerprints, test->suite);
    }
    Digest digest = fingerprints->latest_suite_files;
    add_string(&digest, test->qualified_id);

    // A case's layer has the path of its cases file.
    for (size_t index = 0; index < test->variables.count; index++) {
        const char *path = test->variables.items[index].path;
        if (path && path != command_line_layer)
            add_file(&digest, fingerprints->files, path);
    }

    ScriptGroup group = script_group_start(fingerprints->inputs);
    script_group_add_test(&group, test);
    add_scripts(&digest, fingerprints, &group);
    return digest;
}

Digest fingerprint_of_suite(Fingerprints *fingerprints, const Suite *suite) {
    Digest digest = DIGEST_EMPTY;
    add_ancestry(&digest, suite);
    add_string(&digest, suite->title);
    digest_add_number(&digest, suite->harnesses.count);
    digest_add_number(&digest, (uint64_t)suite->timeout);
    digest_add_number(&digest, suite->cookies);
    add_layers(&digest, suite->variables);
    add_layers(&digest, suite->overrides);
    add_layers(&digest, suite->http);
    add_strings(&digest, suite->secrets);
    add_strings(&digest, suite->not_secret);
    digest_add_number(&digest, fingerprints->certificates);
    digest_add_number(&digest, fingerprints->dotenv_files);

    add_hooks(&digest, suite->before_all);
    add_hooks(&digest, suite->after_all);
    ScriptGroup group = script_group_start(fingerprints->inputs);
    script_group_add_hooks(&group, suite->before_all);
    script_group_add_hooks(&group, suite->after_all);
    add_scripts(&digest, fingerprints, &group);
    return digest;
}

Digest fingerprint_of_harness(const Fingerprints *fingerprints, const Suite *suite, const Harness *harness) {
    Digest digest = DIGEST_EMPTY;
    add_ancestry(&digest, suite);
    digest_add_number(&digest, fingerprints->dotenv_files);

    add_string(&digest, harness->name);
    add_strings(&digest, harness->command);
    digest_add_number(&digest, harness->ready.kind);
    add_string(&digest, harness->ready.text);
    add_strings(&digest, harness->ready.command);
    digest_add_number(&digest, (uint64_t)harness->timeout);
    digest_add_number(&digest, (uint64_t)harness->stop_timeout);
    add_string(&digest, harness->log);
    if (harness->environment)
        add_data(&digest, harness->environment);
    return digest;
}
