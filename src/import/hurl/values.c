// Variables, templates and literals.
#include "import/hurl/translation.h"

#include "base/number.h"
#include "import/copies.h"

#include <math.h>

void hurl_refuse(Translation *translation, const char *reason) {
    if (!translation->refusal)
        translation->refusal = reason;
}

bool hurl_write_refusal(Translation *translation, const HurlItem *item) {
    if (!translation->refusal)
        return false;
    script_not_imported(&translation->script, translation->import, translation->input, item->line,
                        item->source, translation->refusal);
    translation->refusal = NULL;
    return true;
}

const char *hurl_code(Translation *translation, const char *pattern, const char *value, const char *first,
                      const char *second) {
    const char *arguments[] = {value, first, second};
    Buffer code = {0};
    for (const char *next = pattern; *next; next++) {
        if (*next == '$')
            buffer_add_string(&code, arguments[*++next - '0']);
        else
            buffer_add_byte(&code, *next);
    }
    return code_of_buffer(translation->import, &code);
}

Expression hurl_variable(Translation *translation, Text name) {
    if (text_is(name, "newUuid"))
        return (Expression){"uuid()", SORT_STRING};
    if (text_is(name, "newDate"))
        return (Expression){"now_ms()", SORT_DATE};

    const char *identifier = import_kept_variable_name(translation->import, name);
    const Local *local = table_get(&translation->locals, name);
    if (!local)
        import_need_variable(translation->import, identifier);
    return (Expression){identifier, local ? local->sort : SORT_SETTING};
}

const char *hurl_as_text(Translation *translation, Expression value) {
    if (value.sort == SORT_STRING || value.sort == SORT_SETTING)
        return value.code;
    const char *pattern = value.sort == SORT_DATE ? "hurl::date_text($0)" : "hurl::text($0)";
    return hurl_code(translation, pattern, value.code, NULL, NULL);
}

Template hurl_text(Translation *translation, Template template) {
    Arena *arena = &translation->import->arena;
    Template text = {0};
    for (size_t index = 0; index < template.count; index++) {
        TemplatePiece piece = template.pieces[index];
        if (!piece.is_code) {
            template_add_text(arena, &text, piece.text);
            continue;
        }
        // Interpolation makes the same of a number, but alone it would stay one.
        Expression variable = hurl_variable(translation, piece.text);
        bool needs_no_help = variable.sort == SORT_NUMBER && template.count > 1;
        template_add_code(arena, &text,
                          text_of(needs_no_help ? variable.code : hurl_as_text(translation, variable)));
    }
    return text;
}

static bool ends_inside_string(Text json, bool in_string) {
    for (size_t offset = 0; offset < json.length; offset++) {
        if (json.bytes[offset] == '\\')
            offset++;
        else if (json.bytes[offset] == '"')
            in_string = !in_string;
    }
    return in_string;
}

Template hurl_body_text(Translation *translation, const HurlValue *value) {
    if (value->kind != VALUE_JSON)
        return hurl_text(translation, value->text);

    Arena *arena = &translation->import->arena;
    Template json = {0};
    bool in_string = false;
    for (size_t index = 0; index < value->text.count; index++) {
        TemplatePiece piece = value->text.pieces[index];
        if (!piece.is_code) {
            template_add_text(arena, &json, piece.text);
            in_string = ends_inside_string(piece.text, in_string);
            continue;
        }

        Expression variable = hurl_variable(translation, piece.text);
        bool is_plain = variable.sort == SORT_DATE || text_is(piece.text, "newUuid");
        const char *code = variable.sort == SORT_NUMBER ? variable.code : hurl_as_text(translation, variable);
        if (variable.sort != SORT_NUMBER && !(is_plain && in_string))
            code = hurl_code(translation, in_string ? "hurl::escaped($0)" : "hurl::bare($0)",
                             variable.sort == SORT_DATE ? code : variable.code, NULL, NULL);
        template_add_code(arena, &json, text_of(code));
    }
    return json;
}

static Expression scalar(Translation *translation, Text text) {
    Import *import = translation->import;
    int64_t integer = 0;
    double number = 0;
    if (text_is(text, "null"))
        return (Expression){"()", SORT_ANY};
    if (text_is(text, "true") || text_is(text, "false"))
        return (Expression){text.bytes, SORT_ANY};
    if (integer_parse(text, &integer))
        return (Expression){code_printf(import, "%lld", (long long)integer), SORT_NUMBER};
    if (memchr(text.bytes, '.', text.length) && float_parse(text, &number) && isfinite(number))
        return (Expression){text.bytes, SORT_NUMBER};
    return (Expression){code_printf(import, "parse_json(\"%s\")", text.bytes), SORT_NUMBER};
}

static bool leaves_folder(Text path) {
    int64_t depth = text_starts_with(path, TEXT("/")) ? -1 : 0;
    for (Text name; depth >= 0 && text_split(&path, '/', &name);) {
        if (text_is(name, ".."))
            depth--;
        else if (name.length > 0 && !text_is(name, "."))
            depth++;
    }
    return depth < 0;
}

// Such a file cannot be copied, so a variable of the suite says where it lies.
static const char *file_named_by_variable(Translation *translation, Template name) {
    Import *import = translation->import;
    const char *folder = path_left_in_place(import, translation->input->directory, TEXT("."));
    const char *root = import_add_value(import, TEXT("file_root"), text_of(folder[0] ? folder : "."));
    const char *path = code_of_string(import, hurl_text(translation, name));
    return code_printf(import, "hurl::file(%s, %s)", root, path);
}

// Hurl looks beside its file, unless `--file-root` names another folder. That is mostly the working
// directory.
static const char *file_bytes(Translation *translation, Template name) {
    Import *import = translation->import;
    Text path = TEXT("");
    if (!template_is_literal(name, &path))
        return file_named_by_variable(translation, name);
    if (leaves_folder(path)) {
        hurl_refuse(translation, "the file is outside the folder of the Hurl file");
        return "blob()";
    }

    const char *code = code_of_file(import, translation->input, path, FILE_AS_BYTES);
    if (!code)
        code = code_of_file(import, &(ImportInput){.directory = TEXT("")}, path, FILE_AS_BYTES);
    if (!code)
        hurl_refuse(translation, code_printf(import, "cannot read the file %.*s", TEXT_ARGUMENTS(path)));
    return code ? code : "blob()";
}

Expression hurl_value(Translation *translation, const HurlValue *value) {
    Import *import = translation->import;
    Text text = value->text.count > 0 ? value->text.pieces[0].text : TEXT("");
    if (value->kind == VALUE_SCALAR)
        return scalar(translation, text);
    if (value->kind == VALUE_FILE)
        return (Expression){file_bytes(translation, value->text), SORT_BYTES};
    if (value->kind == VALUE_REGEX)
        hurl_refuse(translation, "only `matches` takes a regular expression");

    if (value->kind == VALUE_VARIABLE) {
        Expression variable = hurl_variable(translation, text);
        if (variable.sort != SORT_SETTING)
            return variable;
        return (Expression){hurl_code(translation, "hurl::typed($0)", variable.code, NULL, NULL), SORT_ANY};
    }
    if (value->kind == VALUE_BYTES)
        return (Expression){code_of_bytes(import, text), SORT_BYTES};
    return (Expression){code_of_string(import, hurl_body_text(translation, value)), SORT_STRING};
}

bool hurl_sort_suits(Sort actual, Sort wanted) {
    if (actual == SORT_FLAG)
        return false;
    if (wanted == SORT_ANY || wanted == actual)
        return true;
    return wanted == SORT_STRING && actual != SORT_NUMBER && actual != SORT_BYTES && actual != SORT_DATE;
}
