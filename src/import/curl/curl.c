#include "import/curl/curl.h"

#include "base/number.h"
#include "base/path.h"
#include "base/utf8.h"
#include "import/curl/transfer.h"

static bool is_one_of(Text word, const char *const *list) {
    for (; *list; list++)
        if (text_is(word, *list))
            return true;
    return false;
}

// The words of a command, as they are sorted into arguments.
typedef struct {
    CurlTransfer *transfer;
    size_t next;
    Buffer *error;
    bool has_url; // among the arguments so far
} Words;

static bool fail_at(const Words *words, uint32_t line, const char *cause) {
    return fail_with(words->error, "%s:%u: %s", words->transfer->input->path, line, cause);
}

static bool finish_transfer(Words *words) {
    CurlTransfer *transfer = words->transfer;
    if (!words->has_url)
        return fail_at(words, transfer->command->line, "this curl command has no URL");
    curl_write_transfer(transfer);
    transfer->arguments.count = 0;
    words->has_url = false;
    return true;
}

// `attached` is what followed the option in its own word, or NULL.
static bool add_argument(Words *words, const CurlOption *option, const Template *attached, uint32_t line) {
    CurlTransfer *transfer = words->transfer;
    Import *import = transfer->import;
    CurlArgument argument = {option->role, option->name, .line = line};
    if (option->takes_value && attached)
        argument.value = *attached;
    else if (option->takes_value && words->next < transfer->command->words.count)
        argument.value = transfer->command->words.items[words->next++].text;
    else if (option->takes_value)
        return fail_at(words, line, code_printf(import, "--%s needs a value", option->name));

    if (option->role == CURL_NEXT) {
        bool finished = finish_transfer(words);
        script_blank_line(transfer->script);
        return finished;
    }
    if (option->role == CURL_UNSUPPORTED)
        curl_refuse(transfer, &argument, "snag has no such setting");
    words->has_url |= option->role == CURL_URL;
    bool may_be_bytes = option->role >= CURL_DATA && option->role <= CURL_DATA_URLENCODE;
    if (!may_be_bytes)
        argument.value = curl_require_text(transfer, &argument, argument.value);
    import->arena.failed |= !LIST_PUSH(&transfer->arguments, argument);
    return true;
}

static void refuse_unknown(Words *words, Text written, uint32_t line) {
    CurlTransfer *transfer = words->transfer;
    Buffer option = {0};
    buffer_add_repaired(&option, written);
    script_not_imported(
        transfer->script, transfer->import, transfer->input, line, buffer_text(&option),
        code_printf(transfer->import, "%s: snag does not know this option", buffer_string(&option)));
    buffer_free(&option);

    // What follows is taken for its value, unless it looks like something else.
    const ShellCommand *command = transfer->command;
    size_t words_left = command->words.count - words->next;
    if (words_left < (words->has_url ? 1 : 2))
        return;
    Text next = literal_or_empty(command->words.items[words->next].text);
    if (next.length > 0 && next.bytes[0] != '-' && text_find(next, TEXT("://")) == TEXT_NOT_FOUND)
        words->next++;
}

static bool read_long_option(Words *words, Template word, uint32_t line) {
    Template name;
    Template value;
    bool has_value = template_cut(&words->transfer->import->arena, word, '=', &name, &value);
    Text written = literal_or_empty(name);
    const CurlOption *option = curl_option_named(text_slice(written, strlen("--"), written.length));
    if (option)
        return add_argument(words, option, has_value ? &value : NULL, line);
    refuse_unknown(words, written, line);
    return true;
}

// Such as `-sSL` or `-XPOST`.
static bool read_short_options(Words *words, Template word, uint32_t line) {
    Arena *arena = &words->transfer->import->arena;
    Text letters = word.pieces[0].text;
    for (size_t offset = 1; offset < letters.length; offset++) {
        const CurlOption *option = curl_option_of_letter(letters.bytes[offset]);
        if (!option) {
            refuse_unknown(words, (Text){(char[]){'-', letters.bytes[offset]}, 2}, line);
            return true;
        }
        if (option->takes_value) {
            Template value = template_of_text(arena, text_slice(letters, offset + 1, letters.length));
            template_add_template(arena, &value, (Template){word.pieces + 1, word.count - 1});
            return add_argument(words, option, value.count > 0 ? &value : NULL, line);
        }
        if (!add_argument(words, option, NULL, line))
            return false;
    }
    return true;
}

// Only its first word is shown, since a credential among the others would have no name to be known by.
static void refuse_source(CurlTransfer *transfer, Text source, const char *reason) {
    size_t length = 0;
    while (length < source.length && !strchr(" \t\n=:", source.bytes[length]))
        length++;
    const char *shown = code_printf(transfer->import, "%.*s%s", (int)length, source.bytes,
                                    length < source.length ? " …" : "");
    script_not_imported(transfer->script, transfer->import, transfer->input, transfer->command->line,
                        text_of(shown), reason);
}

static bool read_curl_command(CurlTransfer *transfer, Buffer *error) {
    const ShellCommand *command = transfer->command;
    if (command->unsupported)
        refuse_source(transfer, command->unsupported_source, command->unsupported);

    Words words = {transfer, 1, error};
    bool options_ended = false;
    while (words.next < command->words.count) {
        ShellWord word = command->words.items[words.next++];
        Text start = word.text.count > 0 && !options_ended ? word.text.pieces[0].text : TEXT("");
        bool ok = true;
        if (text_is(start, "--"))
            options_ended = true;
        else if (text_starts_with(start, TEXT("--")))
            ok = read_long_option(&words, word.text, word.line);
        else if (text_starts_with(start, TEXT("-")))
            ok = read_short_options(&words, word.text, word.line);
        else
            ok = add_argument(&words, curl_option_named(TEXT("url")), &word.text, word.line);
        if (!ok)
            return false;
    }
    return finish_transfer(&words);
}

// Whether leaving it out loses no check: it only shows something, as `| jq .` does.
static bool only_displays(const ShellCommand *command, Text program) {
    static const char *const filters[] = {"cat",    "head",    "jq",   "json_pp", "less",    "more",
                                          "python", "python3", "tail", "tee",     "xmllint", NULL};
    static const char *const others[] = {"echo", "printf", "set", "@echo", NULL};
    if (command->is_fallback || command->unsupported)
        return false;
    if (!command->is_piped)
        return is_one_of(program, others);

    bool is_python = text_starts_with(program, TEXT("python"));
    for (size_t index = 1; index < command->words.count; index++) {
        Text word = literal_or_empty(command->words.items[index].text);
        bool is_short = text_starts_with(word, TEXT("-")) && !text_starts_with(word, TEXT("--"));
        bool asks_for_status =
            text_is(word, "--exit-status") || (is_short && memchr(word.bytes, 'e', word.length));
        bool formats = text_is(word, "-m") || text_ends_with(word, TEXT("json.tool"));
        if (is_python ? !formats : asks_for_status)
            return false;
    }
    return is_one_of(program, filters);
}

static void refuse_command(CurlTransfer *transfer, const char *reason) {
    refuse_source(transfer, transfer->command->source, reason);
}

static bool read_command(CurlTransfer *transfer, Shell *shell) {
    const ShellCommand *command = transfer->command;
    Text program = path_name(literal_or_empty(command->words.items[0].text));
    if (!command->is_piped)
        script_blank_line(transfer->script);
    script_masked_comment(transfer->script, transfer->import, buffer_text(&command->comment));

    int64_t seconds = 0;
    if (text_is(program, "curl") || text_is(program, "curl.exe")) {
        if (command->is_fallback)
            refuse_command(transfer, "a command that runs only if another fails");
        return read_curl_command(transfer, shell->error);
    }
    if (text_is(program, "sleep") && command->words.count == 2 &&
        integer_parse(literal_or_empty(command->words.items[1].text), &seconds))
        script_line(transfer->script, "sleep(%lld);", (long long)seconds);
    else if ((command->unsupported || !shell_assign(shell)) && !only_displays(command, program))
        refuse_command(transfer, "a command other than curl");
    return true;
}

static bool read_file(Import *import, const ImportInput *input, Buffer *error) {
    Shell shell;
    shell_start(&shell, import, input, error);
    import->subject = input->stem;
    Script script = {0};
    CurlTransfer transfer = {import, input, &shell.command, &script};

    bool ok = shell_next(&shell);
    while (ok && shell.command.words.count > 0)
        ok = read_command(&transfer, &shell) && shell_next(&shell);
    if (ok && transfer.request_count == 0)
        ok = fail_with(error, "%s:1: there is no curl command in it", input->path);
    if (ok)
        import_add_test(import, input->stem, buffer_text(&script.text));

    import->arena.failed |= script.text.failed;
    buffer_free(&script.text);
    LIST_FREE(&transfer.arguments);
    shell_free(&shell);
    return ok;
}

bool import_curl(Import *import, const ImportInput *inputs, size_t count, Buffer *error) {
    import_reserve_name(import, "res");
    for (size_t index = 0; index < count; index++)
        if (!read_file(import, &inputs[index], error))
            return false;
    return true;
}
