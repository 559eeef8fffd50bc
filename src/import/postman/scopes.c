// Postman's variables as snag's.
//
// A collection's variables and the globals go to the manifest, and an environment's to its own file. The
// script begins by loading each into its scope of postman.snag, where scripts change them and `{{name}}`
// finds them. So `--var` and `--env-file` work as in any suite.
#include "import/postman/collection.h"

// As deep as postman.snag fills in values that hold further names.
enum { DEEPEST_USE = 19 };

void definitions_free(Definitions *definitions) {
    LIST_FREE(&definitions->list);
    table_free(&definitions->by_name);
}

static void define(Import *import, Definitions *definitions, Definition definition) {
    Definition *kept = arena_copy(&import->arena, &definition, 1, sizeof definition);
    Definition *first = table_get(&definitions->by_name, definition.name);
    if (kept && first) {
        kept->next = first->next;
        first->next = kept;
    } else if (!kept || !LIST_PUSH(&definitions->list, kept) ||
               !table_put(&definitions->by_name, kept->name, kept)) {
        import->arena.failed = true;
    }
}

static bool is_defined(const Definitions *definitions, Text name) {
    return table_get(&definitions->by_name, name) != NULL;
}

static Text name_of(Import *import, const Data *entry) {
    return field_text(import, entry, data_get(entry, "key") ? "key" : "id");
}

// Postman converts a value to the type that its variable declares.
static Data typed_value(Import *import, const Data *entry) {
    const Data *value = data_get(entry, "value");
    Text type = field_text(import, entry, "type"), text = field_text(import, entry, "value");
    if (text_is(type, "string") && text.length > 0)
        return (Data){DATA_STRING, .text = text};
    if (text_is(type, "boolean") && value->type == DATA_STRING)
        return (Data){DATA_BOOL, .boolean = text.length > 0};

    Data number = {0};
    Buffer ignored = {0};
    bool is_number = text_is(type, "number") && data_from_json(&import->arena, text, &number, &ignored) &&
                     (number.type == DATA_INTEGER || number.type == DATA_FLOAT);
    buffer_free(&ignored);
    return is_number ? number : *value;
}

static void set_variable(Import *import, ImportScope *scope, Definitions *definitions, const Data *entry,
                         const char *identifier) {
    Data value = typed_value(import, entry);
    bool is_secret = text_is(field_text(import, entry, "type"), "secret") ||
                     import_is_secret_variable(import, name_of(import, entry)) ||
                     field_is_true(entry, "secret");
    import_set_variable(import, scope, identifier, value, is_secret);
    define(import, definitions, (Definition){name_of(import, entry), data_get(entry, "value"), identifier});
}

static bool counts(Import *import, const Data *entry) {
    return !is_disabled(entry) && name_of(import, entry).length > 0 && data_get(entry, "value");
}

void scopes_read_file(Workspace *workspace, Import *import, const ImportInput *input) {
    const Data *json = unwrapped(input->json, "environment");
    bool is_globals = text_is(field_text(import, json, "_postman_variable_scope"), "globals");
    Text title = field_text(import, json, "name");
    ImportScope *scope =
        is_globals ? &import->suite : import_add_environment(import, title.length > 0 ? title : input->stem);

    DataList entries = field_list(json, "values");
    for (const Data *entry = entries.items; scope && entries.count > 0; entry++, entries.count--) {
        if (!counts(import, entry))
            continue;
        Text name = name_of(import, entry);
        const char *identifier =
            is_globals ? import_fresh_name(import, ARENA_JOIN(&import->arena, TEXT("global "), name))
                       : import_variable_name(import, name);
        set_variable(import, scope, is_globals ? &workspace->globals : &workspace->environment, entry,
                     identifier);
    }
}

void scopes_read_collection(Collection *collection) {
    Import *import = collection->import;
    DataList entries = field_list(collection->json, "variable");
    // Of two with one name, the last counts.
    Table last = {0};
    for (size_t index = 0; index < entries.count; index++) {
        const Data *entry = &entries.items[index];
        if (counts(import, entry) && !table_put(&last, name_of(import, entry), (void *)entry))
            import->arena.failed = true;
    }

    for (size_t index = 0; index < entries.count; index++) {
        const Data *entry = &entries.items[index];
        Text name = name_of(import, entry);
        if (table_get(&last, name) != entry)
            continue;

        // An environment file overrides the manifest's variable of the same name, as in Postman. But a script
        // can ask for either, and another collection may have a value of its own.
        const char *identifier = import_variable_name(import, name);
        const ImportVariable *taken = table_get(&import->suite.by_name, text_of(identifier));
        bool is_told_apart = is_defined(&collection->workspace->environment, name) &&
                             table_get(&collection->survey.mentioned, name);
        if (taken || is_told_apart)
            identifier = import_fresh_name(import, ARENA_JOIN(&import->arena, TEXT("collection "), name));
        set_variable(import, &import->suite, &collection->variables, entry, identifier);
    }
    table_free(&last);
}

static void use_name(Collection *collection, Text name, int depth);

static void use_names_in(Collection *collection, const Definitions *definitions, Text name, int depth) {
    for (const Definition *found = table_get(&definitions->by_name, name); found; found = found->next) {
        Text rest = found->value->type == DATA_STRING ? found->value->text : TEXT("");
        for (Text before, inner; next_variable(&rest, &before, &inner);)
            use_name(collection, inner, depth + 1);
    }
}

static void use_name(Collection *collection, Text name, int depth) {
    if (depth > DEEPEST_USE || text_starts_with(name, TEXT("$")) || is_defined(&collection->used, name))
        return;
    name = arena_text(&collection->import->arena, name);
    if (!name.bytes)
        return;
    define(collection->import, &collection->used, (Definition){name});
    use_names_in(collection, &collection->variables, name, depth);
    use_names_in(collection, &collection->workspace->environment, name, depth);
    use_names_in(collection, &collection->workspace->globals, name, depth);
}

void scopes_use(Collection *collection, Text name) {
    use_name(collection, name, 0);
}

bool next_variable(Text *rest, Text *before, Text *name) {
    size_t start = SIZE_MAX; // of the name, after the latest `{{`
    for (size_t index = 1; index < rest->length; index++) {
        char byte = rest->bytes[index], previous = rest->bytes[index - 1];
        if (byte == '{') {
            start = previous == '{' ? index + 1 : SIZE_MAX;
        } else if (byte == '}' && start < index && index + 1 < rest->length &&
                   rest->bytes[index + 1] == '}') {
            *before = text_slice(*rest, 0, start - 2);
            *name = text_slice(*rest, start, index);
            *rest = text_slice(*rest, index + 2, SIZE_MAX);
            return true;
        } else if (byte == '}') {
            start = SIZE_MAX;
        }
    }
    return false;
}

// Whether the run cannot do without a value from outside.
static bool is_needed(const Collection *collection, Text name) {
    const Survey *survey = &collection->survey;
    bool may_be_set =
        table_get(&survey->set_variables, name) ||
        (survey->sets_unnamed_variables && !is_defined(&collection->workspace->environment, name));
    return is_defined(&collection->used, name) && !may_be_set && !is_defined(&collection->variables, name) &&
           !is_defined(&collection->workspace->globals, name);
}

static void write_member(Script *members, Text name, const char *value) {
    script_indent(members);
    buffer_add_map_key(&members->text, name);
    buffer_printf(&members->text, ": %s,\n", value);
}

// Empties `members`.
static void write_call(Script *out, const char *function, Script *members) {
    if (members->text.length > 0)
        buffer_printf(&out->text, "%s(#{\n%s});\n", function, buffer_string(&members->text));
    out->text.failed |= members->text.failed;
    buffer_clear(&members->text);
}

static void write_definitions(Script *out, const char *function, const Definitions *definitions,
                              Script *members) {
    for (size_t index = 0; index < definitions->list.count; index++)
        write_member(members, definitions->list.items[index]->name,
                     definitions->list.items[index]->identifier);
    write_call(out, function, members);
}

static void write_types(Collection *collection, Script *out, Script *members) {
    Import *import = collection->import;
    DataList entries = field_list(collection->json, "variable");
    Table written = {0};
    for (size_t index = 0; index < entries.count; index++) {
        Text name = name_of(import, &entries.items[index]),
             type = field_text(import, &entries.items[index], "type");
        bool is_set =
            table_get(&collection->survey.set_variables, name) || collection->survey.sets_unnamed_variables;
        bool is_typed = text_is(type, "string") || text_is(type, "number") || text_is(type, "boolean");
        if (!is_set || !is_typed || is_disabled(&entries.items[index]) || table_get(&written, name))
            continue;
        import->arena.failed |= !table_put(&written, name, &written);
        write_member(members, name, code_of_text(import, type));
    }
    table_free(&written);
    write_call(out, "pm::collection.keep_types", members);
}

static void write_optional(Script *out, Text name, const char *identifier) {
    buffer_printf(&out->text, "if is_def_var(\"%s\") { pm::environment.set(", identifier);
    buffer_add_string_literal(&out->text, name);
    buffer_printf(&out->text, ", %s); }\n", identifier);
}

static bool has_source(const Collection *collection, Text name) {
    return is_defined(&collection->variables, name) ||
           is_defined(&collection->workspace->environment, name) ||
           is_defined(&collection->workspace->globals, name) ||
           table_get(&collection->survey.set_variables, name);
}

static int compare_names(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}

// Names that no file defines, but that a run may do without: a script can ask for one that is not there, and
// can set one under a name that it works out.
static void write_open_names(Collection *collection, Script *out) {
    const Table *got = &collection->survey.got_variables;
    Text *names = ARENA_NEW(&collection->import->arena, Text, got->count + collection->used.list.count + 1);
    if (!names)
        return;
    size_t count = 0;
    for (size_t index = 0; index < got->capacity; index++) {
        if (got->entries[index].value && !is_defined(&collection->used, got->entries[index].key))
            names[count++] = got->entries[index].key;
    }
    for (size_t index = 0; index < collection->used.list.count; index++)
        names[count++] = collection->used.list.items[index]->name;
    qsort(names, count, sizeof *names, compare_names);

    for (size_t index = 0; index < count; index++) {
        if (!has_source(collection, names[index]) && !is_needed(collection, names[index]))
            write_optional(out, names[index], import_variable_name(collection->import, names[index]));
    }
}

void scopes_write(Collection *collection, Script *out) {
    Import *import = collection->import;
    Script members = {.depth = 1};
    write_definitions(out, "pm::globals.load", &collection->workspace->globals, &members);
    write_definitions(out, "pm::collection.load", &collection->variables, &members);
    write_types(collection, out, &members);

    for (size_t index = 0; index < collection->used.list.count; index++) {
        Text name = collection->used.list.items[index]->name;
        if (!is_needed(collection, name))
            continue;
        const char *identifier = import_variable_name(import, name);
        import_need_variable(import, identifier);
        write_member(&members, name, identifier);
    }
    write_call(out, "pm::environment.load", &members);
    buffer_free(&members.text);

    // The rest are there only if the run has an environment file that holds them.
    const Definitions *environment = &collection->workspace->environment;
    for (size_t index = 0; index < environment->list.count; index++) {
        const Definition *definition = environment->list.items[index];
        const Definition *own = table_get(&collection->variables.by_name, definition->name);
        bool is_loaded = is_needed(collection, definition->name) ||
                         (own && strcmp(own->identifier, definition->identifier) == 0);
        if (!is_loaded)
            write_optional(out, definition->name, definition->identifier);
    }
    write_open_names(collection, out);
}
