#include "suite/inputs.h"

#include "base/file.h"
#include "lang/syntax/modules.h"

#include <errno.h>
#include <sys/stat.h>

static const Script unreadable = {.parsed = false};

void inputs_free(Inputs *inputs) {
    LIST_FREE(&inputs->files);
    table_free(&inputs->by_path);
    table_free(&inputs->reached);
    arena_free(&inputs->arena);
    buffer_free(&inputs->source);
}

const char *input_kind_name(InputKind kind) {
    static const char *const names[] = {
        [INPUT_MANIFEST] = "manifest",
        [INPUT_ENV_FILE] = "environment file",
        [INPUT_CASES] = "cases file",
        [INPUT_DESCRIPTION] = "OpenAPI description",
        [INPUT_CERTIFICATE] = "certificate file",
        [INPUT_SCRIPT] = "script",
        [INPUT_HOOK] = "hook",
        [INPUT_MODULE] = "module",
    };
    return names[kind];
}

static Input *find_or_add(Inputs *inputs, const char *path, InputKind kind) {
    if (!path)
        return NULL;
    Input *input = table_get(&inputs->by_path, text_of(path));
    if (input)
        return input;

    input = ARENA_NEW(&inputs->arena, Input, 1);
    if (!input || !LIST_PUSH(&inputs->files, input)) {
        inputs->arena.failed = true;
        return NULL;
    }
    *input = (Input){.path = path, .kind = kind};
    if (!table_put(&inputs->by_path, text_of(path), input))
        inputs->arena.failed = true;
    return input;
}

// A failure is left for the test that needs the script to report. A pipe is left unread, since the run would
// find it empty.
static bool read_source(Inputs *inputs, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;

    Buffer ignored = {0};
    buffer_clear(&inputs->source);
    bool was_read = file_read_source(path, &inputs->source, &ignored);
    if (!was_read && errno == ENOMEM)
        inputs->arena.failed = true;
    buffer_free(&ignored);
    return was_read;
}

static const Script *parse_source(Inputs *inputs) {
    const Script *script = script_read(&inputs->arena, buffer_text(&inputs->source));
    return script ? script : &unreadable;
}

static void find_modules(Inputs *inputs, Input *input) {
    Strings names = input->script->imports;
    if (names.count == 0)
        return;

    input->modules = ARENA_NEW(&inputs->arena, Input *, names.count + 1);
    size_t count = 0;
    for (size_t index = 0; input->modules && index < names.count; index++) {
        Buffer path = {0};
        if (module_locate(&path, input->path, text_of(names.items[index]))) {
            Input *module = find_or_add(inputs, arena_take_buffer(&inputs->arena, &path), INPUT_MODULE);
            if (module) {
                module->is_imported = true;
                input->modules[count++] = module;
            }
        }
        if (path.failed)
            inputs->arena.failed = true;
        buffer_free(&path);
    }
}

static void read_script(Inputs *inputs, Input *input) {
    input->is_read = true;
    if (!read_source(inputs, input->path)) {
        input->script = &unreadable;
    } else if (script_may_have_structure(buffer_text(&inputs->source))) {
        input->script = parse_source(inputs);
        find_modules(inputs, input);
    }
}

Input *inputs_add(Inputs *inputs, const char *path, InputKind kind) {
    Input *input = find_or_add(inputs, path, kind);
    if (!input)
        return NULL;
    if (kind == INPUT_SCRIPT)
        input->is_tested = true;
    if (kind < INPUT_SCRIPT || input->is_read)
        return input;

    // Reading a script appends the modules that are new, and reading those appends theirs.
    size_t first_module = inputs->files.count;
    read_script(inputs, input);
    for (size_t index = first_module; index < inputs->files.count; index++)
        read_script(inputs, inputs->files.items[index]);
    return input;
}

void inputs_add_hooks(Inputs *inputs, Hooks hooks) {
    for (size_t index = 0; index < hooks.count; index++)
        inputs_add(inputs, hooks.items[index].path, INPUT_HOOK);
}

void inputs_add_certificates(Inputs *inputs, Layers http) {
    static const char *const keys[] = {"ca_file", "client_cert", "client_key"};
    for (size_t index = 0; index < http.count; index++) {
        const Layer *layer = &http.items[index];
        for (size_t key = 0; key < COUNT_OF(keys); key++) {
            const Data *value = data_get(layer->table, keys[key]);
            if (!value || value->type != DATA_STRING)
                continue;
            const char *file = arena_path(&inputs->arena, TEXT(""), text_of(layer->path));
            if (file)
                find_or_add(inputs, arena_path(&inputs->arena, path_directory(text_of(file)), value->text),
                            INPUT_CERTIFICATE);
        }
    }
}

const Script *input_script(Inputs *inputs, Input *input) {
    if (!input->script)
        input->script = read_source(inputs, input->path) ? parse_source(inputs) : &unreadable;
    return input->script;
}

ScriptGroup script_group_start(Inputs *inputs) {
    return (ScriptGroup){.inputs = inputs, .visit = ++inputs->visits};
}

void script_group_free(ScriptGroup *group) {
    LIST_FREE(&group->members);
}

static void add_member(ScriptGroup *group, Input *input) {
    if (!input || input->visit == group->visit)
        return;
    input->visit = group->visit;
    if (!LIST_PUSH(&group->members, input))
        group->inputs->arena.failed = true;
}

static void add_script(ScriptGroup *group, const char *path) {
    size_t first = group->members.count;
    add_member(group, table_get(&group->inputs->by_path, text_of(path)));
    for (size_t index = first; index < group->members.count; index++)
        for (Input **module = group->members.items[index]->modules; module && *module; module++)
            add_member(group, *module);
}

void script_group_add_hooks(ScriptGroup *group, Hooks hooks) {
    for (size_t index = 0; index < hooks.count; index++)
        add_script(group, hooks.items[index].path);
}

void script_group_add_each_hooks(ScriptGroup *group, const Suite *suite) {
    script_group_add_hooks(group, suite->before_each);
    script_group_add_hooks(group, suite->setup);
    script_group_add_hooks(group, suite->teardown);
    script_group_add_hooks(group, suite->after_each);
}

void script_group_add_test(ScriptGroup *group, const Test *test) {
    if (!test->generate)
        add_script(group, test->script);
    script_group_add_hooks(group, test->setup);
    script_group_add_hooks(group, test->teardown);
}

bool script_group_mentions(const ScriptGroup *group, Text name, MentionKinds kinds) {
    for (size_t index = 0; index < group->members.count; index++) {
        const Script *script = input_script(group->inputs, group->members.items[index]);
        const Mention *mention = script_find_mention(script, name);
        if (script->computes_code || (mention && (mention->kinds & kinds)))
            return true;
    }
    return false;
}
