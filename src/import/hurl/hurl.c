// Files and their entries: the order of statements, the blocks that repeat them, and the variables they set.
#include "import/hurl/hurl.h"

#include "import/credentials.h"
#include "import/hurl/translation.h"

#include <math.h>

static const unsigned char module[] = {
#include "embedded/import/hurl/hurl.snag.inc"
};

// Hurl gives each request five minutes, and a file as long as it takes.
enum { TEST_MINUTES = 5, MINUTE_MS = 60 * 1000, LONGEST_TEST_MINUTES = 24 * 60, RETRY_INTERVAL_MS = 1000 };

// Variables

// NULL when memory runs out.
static Local *local_named(Translation *translation, Text name) {
    Local *local = table_get(&translation->locals, name);
    if (local)
        return local;
    local = ARENA_NEW(&translation->import->arena, Local, 1);
    translation->import->arena.failed |= local && !table_put(&translation->locals, name, local);
    return local;
}

static void write_assignment(Translation *translation, Text name, Expression value) {
    Local *local = local_named(translation, name);
    if (!local)
        return;
    script_line(&translation->script, "%s%s = %s;", local->is_predeclared ? "" : "let ",
                import_kept_variable_name(translation->import, name), value.code);
    // After a block that may have been skipped, it can still hold what it held before.
    bool keeps_sort = local->is_predeclared && hurl_option_is_on(translation->options[OPTION_SKIP]);
    local->sort = keeps_sort ? SORT_ANY : value.sort;
}

static void write_definition(Translation *translation, const HurlItem *item) {
    Import *import = translation->import;
    Text name = item->key.pieces[0].text;
    Expression value = hurl_value(translation, &item->value);
    Text text;
    bool is_secret = import_is_secret_variable(import, text_of(import_kept_variable_name(import, name)));
    if (template_is_literal(item->value.text, &text) &&
        (is_secret ? can_be_moved(text) : is_credential(name, NAME_OF_VARIABLE, text))) {
        const char *hint =
            code_printf(import, "%.*s %s", TEXT_ARGUMENTS(translation->input->stem), name.bytes);
        value.code = import_add_credential(import, text_of(hint), text);
        value.sort = item->value.kind == VALUE_SCALAR ? SORT_SETTING : SORT_STRING;
    } else if (item->value.kind == VALUE_TEXT) {
        value.code = code_of_string(import, hide_in_text(import, hurl_text(translation, item->value.text)));
    }
    write_assignment(translation, name, value);
}

static void write_capture(Translation *translation, const HurlItem *item) {
    Text name = TEXT("");
    if (!template_is_literal(item->key, &name))
        hurl_refuse(translation, "the name of the capture has a variable");
    Expression value = hurl_query(translation, item->query);

    // One that only ever goes into text is made text at once, which keeps each use of it plain.
    const unsigned *uses = table_get(&translation->file->uses, name);
    if (uses && *uses == USED_AS_TEXT && value.sort != SORT_NUMBER)
        value = (Expression){hurl_as_text(translation, value), SORT_STRING};
    if (item->is_redacted)
        value.code = hurl_code(translation, "secret($0)", value.code, NULL, NULL);
    if (hurl_write_refusal(translation, item))
        value.code = "()";
    if (name.length > 0)
        write_assignment(translation, name, value);
}

// Whether the entry reads the variable before it can have captured it. A mention anywhere in the request
// counts.
static bool request_mentions(const HurlEntry *entry, Text name) {
    for (const HurlItem *item = entry->items; item && item->kind < ITEM_RESPONSE; item = item->next)
        for (size_t index = 0; index < item->value.text.count; index++)
            if (item->value.text.pieces[index].is_code &&
                text_equals(item->value.text.pieces[index].text, name))
                return true;
    return false;
}

static void set_predeclared(Translation *translation, const HurlEntry *entry, bool is_predeclared) {
    for (const HurlItem *item = entry->items; item; item = item->next) {
        Text name;
        if (item->kind != ITEM_CAPTURE || !template_is_literal(item->key, &name))
            continue;
        if (!table_get(&translation->locals, name)) {
            bool comes_from_outside = request_mentions(entry, name);
            write_assignment(translation, name,
                             comes_from_outside ? hurl_variable(translation, name) : (Expression){"()"});
        }

        Local *local = table_get(&translation->locals, name);
        if (!local)
            continue;
        local->is_predeclared = is_predeclared;
        // The next round may find another sort of value in it.
        if (is_predeclared && local->sort != SORT_DATE)
            local->sort = SORT_ANY;
    }
}

// Entries

static void write_status(Translation *translation, const HurlItem *item) {
    Text version = item->key.pieces[0].text;
    if (text_is(version, "HTTP/3"))
        hurl_refuse(translation, "snag does not speak HTTP/3");
    if (!hurl_write_refusal(translation, item) && !text_is(version, "HTTP"))
        script_line(&translation->script, "assert_eq(res.protocol, \"%s\");", version.bytes);
    if (!text_is(item->value.text.pieces[0].text, "*"))
        script_line(&translation->script, "assert_status(res, %s);",
                    hurl_value(translation, &item->value).code);
}

typedef void ItemWriter(Translation *translation, const HurlItem *item);

static void write_items(Translation *translation, const HurlEntry *entry, HurlItemKind kind,
                        ItemWriter *write) {
    for (const HurlItem *item = entry->items; item; item = item->next) {
        if (item->kind != kind)
            continue;
        script_masked_comment(&translation->script, translation->import, item->comment);
        write(translation, item);
    }
}

// Captures come before the asserts, which may read them, wherever their section stands.
static void write_exchange(Translation *translation, const HurlEntry *entry) {
    hurl_write_request(translation, entry);
    if (translation->options[OPTION_OUTPUT])
        script_line(&translation->script, "print_response(res);");
    write_items(translation, entry, ITEM_RESPONSE, write_status);
    write_items(translation, entry, ITEM_CAPTURE, write_capture);
    write_items(translation, entry, ITEM_EXPECTED_HEADER, hurl_write_expected_header);
    write_items(translation, entry, ITEM_ASSERT, hurl_write_assert);
    write_items(translation, entry, ITEM_EXPECTED_BODY, hurl_write_expected_body);
}

// An option that counts something. It is as good as endless if it is -1, or not known yet.
static const char *count_code(Translation *translation, const HurlItem *option, double *count) {
    const char *code = hurl_value(translation, &option->value).code;
    bool is_known = option->value.kind == VALUE_SCALAR && code[0] != '-';
    *count = is_known ? strtod(code, NULL) : (double)LONGEST_TEST_MINUTES * MINUTE_MS;
    return code;
}

// Returns the longest that it can wait.
static double write_tries(Translation *translation, const HurlEntry *entry) {
    const HurlItem *retry = translation->options[OPTION_RETRY];
    const HurlItem *interval = translation->options[OPTION_RETRY_INTERVAL];
    if (!retry) {
        write_exchange(translation, entry);
        return 0;
    }

    double count = 0;
    double interval_ms = RETRY_INTERVAL_MS;
    const char *retries = count_code(translation, retry, &count);
    const char *pause = interval ? hurl_duration(translation, interval, &interval_ms)
                                 : code_printf(translation->import, "%d", RETRY_INTERVAL_MS);
    script_open(&translation->script, "hurl::retry(#{ retries: %s, interval_ms: %s }, || {", retries, pause);
    write_exchange(translation, entry);
    script_close(&translation->script, "});");
    return count * interval_ms;
}

static void write_rounds(Translation *translation, const HurlEntry *entry) {
    Script *script = &translation->script;
    const HurlItem *repeat = translation->options[OPTION_REPEAT];
    const HurlItem *delay = translation->options[OPTION_DELAY];
    double rounds = 1;
    if (repeat) {
        const char *count = count_code(translation, repeat, &rounds);
        if (count[0] == '-')
            script_open(script, "loop {");
        else
            script_open(script, "for round in 0..%s {", count);
    }

    double waiting_ms = 0;
    if (delay)
        script_line(script, "sleep_ms(%s);", hurl_duration(translation, delay, &waiting_ms));
    waiting_ms += write_tries(translation, entry);
    translation->waiting_ms += waiting_ms * rounds;
    if (repeat)
        script_close(script, "}");
}

static void write_entry(Translation *translation, const HurlEntry *entry) {
    Script *script = &translation->script;
    const HurlItem **options = translation->options;
    memset((void *)options, 0, sizeof translation->options);
    script_blank_line(script);
    Text request_line = entry->items->source;
    for (const HurlItem *item = entry->items; item && item->kind < ITEM_RESPONSE; item = item->next) {
        script_masked_comment(&translation->script, translation->import, item->comment);
        if (item->kind == ITEM_OPTION)
            options[item->option->role] = item;
        if (item->kind == ITEM_VARIABLE)
            write_definition(translation, item);
    }

    const HurlItem *skip = options[OPTION_SKIP];
    if (hurl_option_is_on(skip) && skip->value.kind == VALUE_SCALAR) {
        script_masked_comment(
            &translation->script, translation->import,
            text_of(code_printf(translation->import, "Skipped: %.*s", TEXT_ARGUMENTS(request_line))));
        return;
    }
    bool may_skip = hurl_option_is_on(skip);
    bool has_block = may_skip || options[OPTION_REPEAT] || options[OPTION_RETRY];
    if (has_block)
        set_predeclared(translation, entry, true);
    if (may_skip)
        script_open(script, "if !%s {", hurl_value(translation, &skip->value).code);
    write_rounds(translation, entry);
    if (may_skip)
        script_close(script, "}");
    if (has_block)
        set_predeclared(translation, entry, false);
}

// Files

static void add_test(Translation *translation) {
    Import *import = translation->import;
    Text statements = buffer_text(&translation->script.text);
    Script whole = {0};
    if (translation->waiting_ms >= MINUTE_MS) {
        double minutes = fmin(TEST_MINUTES + ceil(translation->waiting_ms / MINUTE_MS), LONGEST_TEST_MINUTES);
        script_line(&whole, "//! @timeout %dm", (int)minutes);
    }
    if (text_find(statements, TEXT("hurl::")) != TEXT_NOT_FOUND) {
        import_add_module(import, "hurl", (Text){(const char *)module, sizeof module});
        script_line(&whole, "import \"../lib/hurl.snag\" as hurl;");
    }
    script_blank_line(&whole);
    buffer_add(&whole.text, statements);
    import_add_test(import, translation->input->stem, buffer_text(&whole.text));
    import->arena.failed |= whole.text.failed || translation->script.text.failed;
    buffer_free(&whole.text);
}

static void translate(Import *import, const ImportInput *input, const HurlFile *file) {
    Translation translation = {import, input, file};
    import->subject = input->stem;
    script_line(&translation.script, "http_defaults(#{ follow_redirects: false, strict_text: true });");
    for (const HurlEntry *entry = file->entries; entry && !import->arena.failed; entry = entry->next)
        write_entry(&translation, entry);
    if (file->last_comment.length > 0)
        script_blank_line(&translation.script);
    script_masked_comment(&translation.script, import, file->last_comment);

    add_test(&translation);
    buffer_free(&translation.script.text);
    table_free(&translation.locals);
}

bool import_hurl(Import *import, const ImportInput *inputs, size_t count, Buffer *error) {
    HurlFile *files = ARENA_NEW(&import->arena, HurlFile, count);
    if (!files)
        return fail_out_of_memory(error);
    import_reserve_name(import, "res");
    import_reserve_name(import, "round");
    if (!import->timeout)
        import->timeout = code_printf(import, "%dm", TEST_MINUTES);

    // Every file is parsed first, so that the users' variables have their names before the import picks any.
    bool ok = true;
    for (size_t index = 0; ok && index < count; index++)
        ok = hurl_parse(import, &inputs[index], &files[index], error);
    for (size_t index = 0; index < count; index++) {
        if (ok)
            translate(import, &inputs[index], &files[index]);
        table_free(&files[index].uses);
    }
    return ok;
}
