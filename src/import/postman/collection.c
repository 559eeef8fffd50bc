// A collection becomes one script. Its top level loads the variables, lists the requests folder by folder,
// and runs them. Each request is a function: the scripts that come before it, the request, and those that
// come after.
#include "import/postman/collection.h"
#include "import/postman/postman.h"

// A script's own function hides the built-in one of its name, and snag calls some names by itself.
static const char unfit_names[] =
    "send json text status headers bytes url len keys values all clear abs int sqrt exp ln log "
    "sin cos pop shift sort reverse trim to_lower to_upper to_string is_empty uuid now_ms "
    "main setup teardown before_each after_each before_all after_all res timestamp";

static bool is_collection(const Data *json) {
    return data_get(unwrapped(json, "collection"), "item") != NULL;
}

static bool is_environment(const Data *json) {
    return !is_collection(json) && data_get(unwrapped(json, "environment"), "values") != NULL;
}

bool postman_recognises(const Data *json) {
    bool is_version_1 = data_get(json, "requests") && data_get(json, "order");
    return is_collection(json) || is_environment(json) || is_version_1;
}

static bool is_folder(const Data *item) {
    return data_get(item, "item") != NULL;
}

// Scripts

// The script of an event, if it is one that `listen` runs. Its `exec` is NULL otherwise. An event of an
// unknown kind goes with the tests, where it is refused.
static PostmanScript script_of(Import *import, const Data *event, const char *listen) {
    const Data *script = data_get(event, "script");
    const Data *exec = script && script->type == DATA_TABLE ? data_get(script, "exec") : script;
    const char *kind = text_is(field_text(import, event, "listen"), "prerequest") ? "prerequest" : "test";
    if (!exec || is_disabled(event) || strcmp(kind, listen) != 0)
        return (PostmanScript){0};

    Buffer source = {0};
    DataList lines = data_as_list(exec);
    for (size_t index = 0; index < lines.count; index++) {
        if (lines.items[index].type == DATA_STRING)
            buffer_add(&source, lines.items[index].text);
        buffer_add_byte(&source, '\n');
    }
    Text text = arena_text(&import->arena, buffer_text(&source));
    import->arena.failed |= source.failed;
    buffer_free(&source);
    if (!text.bytes || text_trim(text).length == 0)
        return (PostmanScript){0};
    return (PostmanScript){text, exec, strcmp(listen, "test") == 0};
}

// Checks the shape of an item and of those in it, and surveys their scripts.
static bool survey_item(Collection *collection, const Data *item, Buffer *error) {
    const Data *items = data_get(item, "item"), *request = data_get(item, "request");
    bool is_request = request && (request->type == DATA_TABLE || request->type == DATA_STRING);
    if (items ? items->type != DATA_ARRAY : !is_request) {
        return fail_with(error, "%s:%u:%u: an item needs a `request`, or an array `item`",
                         collection->input->path, item->position.line, item->position.column);
    }

    DataList events = field_list(item, "event");
    for (size_t index = 0; index < 2 * events.count; index++) {
        PostmanScript script =
            script_of(collection->import, &events.items[index / 2], index % 2 ? "test" : "prerequest");
        if (script.exec)
            survey_script(&collection->survey, collection->import, script.source);
    }

    DataList inner = field_list(item, "item");
    for (size_t index = 0; index < inner.count; index++) {
        if (!survey_item(collection, &inner.items[index], error))
            return false;
    }
    return true;
}

static size_t count_scripts(Collection *collection, const Data *item, const char *listen) {
    size_t count = 0;
    DataList events = field_list(item, "event");
    for (size_t index = 0; index < events.count; index++)
        count += script_of(collection->import, &events.items[index], listen).exec != NULL;
    return count;
}

// An error ends only its own script. So each is given to `pm::script`, unless it is the last thing in a
// function that is run that way already.
static void write_scripts(Collection *collection, const Data *item, const char *listen, bool ends_function) {
    Script *out = &collection->functions;
    bool is_wrapped = !ends_function || count_scripts(collection, item, listen) > 1;
    DataList events = field_list(item, "event");
    for (size_t index = 0; index < events.count; index++) {
        PostmanScript script = script_of(collection->import, &events.items[index], listen);
        if (!script.exec)
            continue;

        if (!text_is(field_text(collection->import, &events.items[index], "listen"), listen)) {
            script_not_imported(out, collection->import, collection->input, events.items[index].position.line,
                                script.source,
                                "a script that never runs, since its `listen` is not `test` or `prerequest`");
            continue;
        }

        Buffer code = {0};
        translate_script(&code, collection->import, collection->input, &collection->survey, script);
        script_blank_line(out);
        if (is_wrapped)
            script_open(out, "pm::script(|| {");
        Text rest = text_trim(buffer_text(&code));
        for (Text line; text_split(&rest, '\n', &line);) {
            if (line.length > 0)
                script_line(out, "%.*s", TEXT_ARGUMENTS(line));
            else
                script_blank_line(out);
        }
        if (is_wrapped)
            script_close(out, "});");
        script_blank_line(out);
        out->text.failed |= code.failed;
        buffer_free(&code);
    }
}

// Functions

static const char *function_name(Collection *collection, Text title, const char *ending) {
    title = without_credentials(collection->import, title);
    Buffer name = {0};
    buffer_add_identifier(&name, title);

    if (!ending[0] &&
        (word_among(buffer_text(&name), unfit_names) || text_ends_with(buffer_text(&name), TEXT("_value"))))
        ending = "_request";
    buffer_add_string(&name, ending);
    const char *fresh = import_fresh_name(collection->import, buffer_text(&name));
    buffer_free(&name);
    return fresh;
}

// What an item's function is named after. A name in another alphabet would leave nothing, so such a request
// goes by its method and the words of its path.
static Text function_title(Import *import, const Data *item) {
    Text name = field_text(import, item, "name");
    if (has_latin_letter(name))
        return name;

    const Data *request = data_get(item, "request");
    Text title = is_folder(item) ? TEXT("folder") : field_text(import, request, "method");
    DataList segments = field_list(data_get(request, "url"), "path");
    // Only plain words, since anything else may be an id or a token.
    for (size_t index = 0; index < segments.count && index < 3; index++) {
        const Data *segment = &segments.items[index];
        if (segment->type == DATA_STRING &&
            strspn(segment->text.bytes, "abcdefghijklmnopqrstuvwxyz_-") == segment->text.length)
            title = ARENA_JOIN(&import->arena, title, TEXT(" "), segment->text);
    }
    return title;
}

static void write_comment(Collection *collection, Script *out, const char *marker, Text text) {
    Buffer masked = {0};
    buffer_add_masked(&masked, collection->import, text_trim(text));
    script_comment(out, marker, buffer_text(&masked));
    out->text.failed |= masked.failed;
    buffer_free(&masked);
}

static void write_heading(Collection *collection, Script *out, const char *marker, Text title,
                          const Data *described) {
    const Data *description = data_get(described, "description");
    bool is_object = description && description->type == DATA_TABLE;
    Text text = text_trim(field_text(collection->import, is_object ? description : described,
                                     is_object ? "content" : "description"));

    script_blank_line(out);
    write_comment(collection, out, marker, title);
    if (text.length > 0)
        script_line(out, "%s", marker);
    write_comment(collection, out, marker, text);
}

// The function that holds a folder's scripts of one kind; NULL if it has none.
static const char *write_inherited(Collection *collection, const Data *item, Text title, const char *listen) {
    if (count_scripts(collection, item, listen) == 0)
        return NULL;
    bool is_test = strcmp(listen, "test") == 0;
    const char *name = function_name(collection, title, is_test ? "_tests" : "_prerequest");

    Script *out = &collection->functions;
    Text when = is_test ? TEXT("Runs after each request of ") : TEXT("Runs before each request of ");
    write_heading(collection, out, "///", ARENA_JOIN(&collection->import->arena, when, title), NULL);
    script_open(out, "fn %s(%s) {", name, is_test ? "res" : "");
    write_scripts(collection, item, listen, true);
    script_close(out, "}");
    return name;
}

// From the collection's inwards.
static void call_inherited(Script *out, const Level *level, bool is_after) {
    if (!level)
        return;
    call_inherited(out, level->outer, is_after);
    if (is_after && level->after)
        script_line(out, "pm::script(|| %s(res));", level->after);
    if (!is_after && level->before)
        script_line(out, "pm::script(%s);", level->before);
}

static void write_request_function(Collection *collection, const Level *level, const char *name) {
    Script *out = &collection->functions;
    const Data *item = level->item;
    write_heading(collection, out, "///", field_text(collection->import, item, "name"),
                  data_get(item, "description") ? item : data_get(item, "request"));
    collection->import->subject = text_of(name);
    script_open(out, "fn %s() {", name);
    if (collection->survey.reads_requests)
        write_description(collection, level);
    call_inherited(out, level, false);
    write_scripts(collection, item, "prerequest", false);

    bool keeps_response = count_scripts(collection, item, "test") > 0;
    for (const Level *outer = level; outer; outer = outer->outer)
        keeps_response |= outer->after != NULL;
    write_request(collection, level, keeps_response);

    call_inherited(out, level, true);
    write_scripts(collection, item, "test", true);
    script_close(out, "}");
}

static void list_item(Collection *collection, Script *list, const Data *item, const char *function) {
    if (is_folder(item)) {
        script_line(list, "%s();", function);
        return;
    }
    script_indent(list);
    buffer_add_string(&list->text, "pm::add(");
    Template name =
        template_of_text(&collection->import->arena, field_text(collection->import, item, "name"));
    buffer_add_template_value(&list->text, hide_in_text(collection->import, name));
    buffer_printf(&list->text, ", %s", function);

    Text id = field_text(collection->import, item, "id");
    if (collection->survey.jumps && id.length > 0) {
        buffer_add_string(&list->text, ", ");
        buffer_add_string_literal(&list->text, id);
    }
    buffer_add_string(&list->text, ");\n");
}

// Writes a line for each of the folder's items to `list`, which is the top level or the folder's open
// function, and then the items' own functions.
static void write_folder(Collection *collection, Script *list, Level level, Text title) {
    Import *import = collection->import;
    DataList items = field_list(level.item, "item");
    const char **names = ARENA_NEW(&import->arena, const char *, items.count + 1);
    for (size_t index = 0; names && index < items.count; index++) {
        names[index] = function_name(collection, function_title(import, &items.items[index]), "");
        list_item(collection, list, &items.items[index], names[index]);
    }
    if (level.outer)
        script_close(list, "}");

    level.before = write_inherited(collection, level.item, title, "prerequest");
    level.after = write_inherited(collection, level.item, title, "test");
    for (size_t index = 0; names && index < items.count; index++) {
        Level inner = {&items.items[index], .outer = &level};
        if (!is_folder(inner.item)) {
            write_request_function(collection, &inner, names[index]);
            continue;
        }
        Text name = field_text(import, inner.item, "name");
        write_heading(collection, &collection->functions, "///", name, inner.item);
        script_open(&collection->functions, "fn %s() {", names[index]);
        write_folder(collection, &collection->functions, inner, name);
    }
}

static void write_collection(Collection *collection) {
    const Data *json = collection->json;
    Import *import = collection->import;
    const Data *info = data_get(json, "info");
    Text title = field_text(import, info, "name");
    if (text_trim(title).length == 0)
        title = collection->input->stem;

    Script list = {0}, body = {0}, script = {0};
    scopes_read_collection(collection);
    write_folder(collection, &list, (Level){json}, title);
    scopes_write(collection, &body);
    script_blank_line(&body);
    buffer_printf(&body.text, "%spm::run();\n\n%s", buffer_string(&list.text),
                  buffer_string(&collection->functions.text));

    write_heading(collection, &script, "//!", title, info);
    modules_write_imports(import, &script, buffer_text(&body.text));
    script_blank_line(&script);
    buffer_add(&script.text, buffer_text(&body.text));
    // A suite of one collection is named after it.
    import->title = import->test_count == 0 ? without_credentials(import, title) : TEXT("");
    import_add_test(import, title, buffer_text(&script.text));

    Script *scripts[] = {&list, &body, &script, &collection->functions};
    for (size_t index = 0; index < COUNT_OF(scripts); index++) {
        import->arena.failed |= scripts[index]->text.failed;
        buffer_free(&scripts[index]->text);
    }
}

static bool read_collection(Import *import, const Workspace *workspace, const ImportInput *input,
                            Buffer *error) {
    const Data *json = unwrapped(input->json, "collection");
    Collection collection = {import, input, workspace, json};
    bool ok = survey_item(&collection, json, error);
    if (ok)
        write_collection(&collection);

    survey_free(&collection.survey);
    definitions_free(&collection.variables);
    definitions_free(&collection.used);
    return ok;
}

bool postman_read(Import *import, const ImportInput *inputs, size_t count, Buffer *error) {
    if (import->prints_script)
        return fail_with(error,
                         "a Postman collection becomes several files; name a folder for them with --out");
    for (const ImportInput *input = inputs; input < inputs + count; input++) {
        if (!is_collection(input->json) && !is_environment(input->json)) {
            return fail_with(
                error,
                "%s:1:1: this is no Postman environment, and no collection in format 2.0 or 2.1; "
                "export it again from Postman",
                input->path);
        }
    }

    Workspace workspace = {0};
    import_reserve_name(import, "res");
    for (const ImportInput *input = inputs; input < inputs + count; input++) {
        if (is_environment(input->json))
            scopes_read_file(&workspace, import, input);
    }
    bool ok = true;
    for (const ImportInput *input = inputs; ok && input < inputs + count; input++) {
        if (is_collection(input->json))
            ok = read_collection(import, &workspace, input, error);
    }
    definitions_free(&workspace.environment);
    definitions_free(&workspace.globals);
    return ok;
}
