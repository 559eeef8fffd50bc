// The options that give a request its body.
#include "import/curl/transfer.h"

#include "base/path.h"
#include "base/utf8.h"
#include "import/copies.h"
#include "import/credentials.h"
#include "wire/percent.h"

// What `@path` stands for: a file to read when the test runs, or text that the command was given.
typedef struct {
    const char *file_code; // NULL for text
    Template text;
} Content;

static Content content_of(CurlTransfer *transfer, const CurlArgument *argument, Template path,
                          FileForm form) {
    Import *import = transfer->import;
    const ShellCommand *command = transfer->command;
    Text name = TEXT("");
    if (template_is_literal(path, &name) && text_is(name, "-")) {
        if (!command->has_input)
            curl_refuse(transfer, argument, "it reads standard input");
        if (!command->input_is_file)
            return (Content){.text = curl_require_text(transfer, argument, command->input)};
        path = command->input;
    }
    path = curl_require_text(transfer, argument, path);
    if (!template_is_literal(path, &name)) {
        curl_refuse(transfer, argument, "the name of its file has a variable");
        return (Content){0};
    }

    const char *code = code_of_file(import, transfer->input, name, form);
    if (code)
        return (Content){code};
    if (!import->prints_script)
        curl_refuse(transfer, argument,
                    code_printf(import, "cannot read the file %.*s", TEXT_ARGUMENTS(name)));
    return (Content){code_of_reading(import, code_of_text(import, name), form)};
}

const char *curl_file_bytes(CurlTransfer *transfer, const CurlArgument *argument, Template path) {
    Import *import = transfer->import;
    Content content = content_of(transfer, argument, path, FILE_AS_BYTES);
    if (content.file_code)
        return content.file_code;
    return code_of_string(import, hide_in_text(import, content.text));
}

static Template template_of_code(Import *import, const char *code) {
    Template template = {0};
    template_add_code(&import->arena, &template, text_of(code));
    return template;
}

static Template without_line_ends(Import *import, Template text) {
    Template kept = {0};
    for (size_t index = 0; index < text.count; index++) {
        TemplatePiece piece = text.pieces[index];
        if (piece.is_code)
            template_add_code(&import->arena, &kept, piece.text);
        for (size_t offset = 0; !piece.is_code && offset < piece.text.length; offset++)
            if (piece.text.bytes[offset] != '\n' && piece.text.bytes[offset] != '\r')
                template_add_text(&import->arena, &kept, (Text){piece.text.bytes + offset, 1});
    }
    return kept;
}

Template curl_encode_field(CurlTransfer *transfer, const CurlArgument *argument) {
    Import *import = transfer->import;
    Template name;
    Template value;
    bool reads_file = false;
    if (!template_cut(&import->arena, argument->value, '=', &name, &value)) {
        reads_file = template_cut(&import->arena, argument->value, '@', &name, &value);
        if (!reads_file) {
            name = (Template){0};
            value = argument->value;
        }
    }

    Template field = {0};
    template_add_template(&import->arena, &field, curl_require_text(transfer, argument, name));
    if (name.count > 0)
        template_add_text(&import->arena, &field, TEXT("="));
    Content content =
        reads_file ? content_of(transfer, argument, value, FILE_AS_BYTES) : (Content){.text = value};
    if (!content.file_code) {
        add_escaped_template(import, &field, content.text, buffer_add_form_escaped);
        return field;
    }
    const char *code =
        code_printf(import, "replace_regex(url_encode(%s), \"%%20\", \"+\")", content.file_code);
    template_add_code(&import->arena, &field, text_of(code));
    return field;
}

static bool gives_data(const CurlArgument *argument) {
    return argument->role >= CURL_DATA && argument->role <= CURL_JSON;
}

// What is all of the body may be any bytes. In a template it must be text.
static Template data_of(CurlTransfer *transfer, const CurlArgument *argument, bool is_whole_body) {
    Import *import = transfer->import;
    Template value = argument->value;
    if (argument->role == CURL_DATA_URLENCODE)
        return curl_encode_field(transfer, argument);
    if (argument->role == CURL_DATA_RAW || !template_take_prefix(&import->arena, &value, "@"))
        return is_whole_body && value.count == 1 ? value : curl_require_text(transfer, argument, value);

    bool drops_line_ends = argument->role == CURL_DATA;
    Content content = content_of(transfer, argument, value,
                                 is_whole_body && !drops_line_ends ? FILE_AS_BYTES : FILE_AS_TEXT);
    if (!content.file_code)
        return drops_line_ends ? without_line_ends(import, content.text) : content.text;
    const char *code = content.file_code;
    if (drops_line_ends)
        code = code_printf(import, "replace_regex(%s, \"[\\r\\n]\", \"\")", code);
    return template_of_code(import, code);
}

bool curl_gather_data(CurlTransfer *transfer, Template *data) {
    Arena *arena = &transfer->import->arena;
    size_t count = 0;
    for (size_t index = 0; index < transfer->arguments.count; index++)
        if (gives_data(&transfer->arguments.items[index]))
            count++;

    *data = (Template){0};
    for (size_t index = 0; index < transfer->arguments.count; index++) {
        const CurlArgument *argument = &transfer->arguments.items[index];
        if (!gives_data(argument))
            continue;
        if (data->count > 0 && argument->role != CURL_JSON)
            template_add_text(arena, data, TEXT("&"));
        template_add_template(arena, data,
                              data_of(transfer, argument, count == 1 && !transfer->last[CURL_GET]));
    }
    return count > 0;
}

void curl_add_data_body(CurlTransfer *transfer, RequestChain *chain, Template data) {
    chain_default_content_type(chain, transfer->last[CURL_JSON] ? "application/json"
                                                                : "application/x-www-form-urlencoded");
    Text bytes;
    if (template_is_literal(data, &bytes) && utf8_valid_length(bytes) < bytes.length)
        chain_add_step(chain, "body(%s)", code_of_text(transfer->import, bytes));
    else
        chain_add_text_body(chain, data);
}

// Takes the content of a part, or the value of one of its parameters, off `rest`. That is up to the next `;`,
// or all between a pair of quotes, in which a backslash escapes a quote or itself.
static Template take_form_word(Arena *arena, Template *rest) {
    Template word = {0};
    Template quoted = *rest;
    bool is_quoted = template_take_prefix(arena, &quoted, "\"");
    for (size_t index = 0; is_quoted && index < quoted.count; index++) {
        Text text = quoted.pieces[index].text;
        if (quoted.pieces[index].is_code) {
            template_add_code(arena, &word, text);
            continue;
        }
        for (size_t offset = 0; offset < text.length; offset++) {
            if (text.bytes[offset] == '"') {
                quoted.pieces[index].text = text_slice(text, offset, text.length);
                template_cut(arena, (Template){quoted.pieces + index, quoted.count - index}, ';', &quoted,
                             rest);
                return word;
            }
            if (text.bytes[offset] == '\\' &&
                (text.bytes[offset + 1] == '"' || text.bytes[offset + 1] == '\\'))
                offset++;
            template_add_text(arena, &word, (Text){text.bytes + offset, 1});
        }
    }
    template_cut(arena, *rest, ';', &word, rest);
    return word;
}

typedef struct {
    Template filename;
    Template type;
    bool has_filename;
    bool has_type;
} PartHead;

static void read_part_parameters(CurlTransfer *transfer, const CurlArgument *argument, Template rest,
                                 PartHead *head) {
    enum { PARAMETER_LIMIT = 8 };
    Arena *arena = &transfer->import->arena;
    for (int count = 0; rest.count > 0; count++) {
        template_take_prefix(arena, &rest, " ");
        bool is_unsupported = count == PARAMETER_LIMIT || template_take_prefix(arena, &rest, "headers=") ||
                              template_take_prefix(arena, &rest, "encoder=");
        if (is_unsupported) {
            curl_refuse(transfer, argument, "a part can have only a type and a file name");
            return;
        }

        if (template_take_prefix(arena, &rest, "filename=")) {
            head->filename = take_form_word(arena, &rest);
            head->has_filename = true;
        } else if (!head->has_type && template_take_prefix(arena, &rest, "type=")) {
            template_add_template(arena, &head->type, take_form_word(arena, &rest));
            head->has_type = true;
        } else {
            // After a type it is one of that type's own, such as a charset. Elsewhere curl skips it.
            Template parameter = take_form_word(arena, &rest);
            template_add_text(arena, &head->type, head->has_type ? TEXT(";") : TEXT(""));
            template_add_template(arena, &head->type, head->has_type ? parameter : (Template){0});
        }
    }
}

void curl_add_part(CurlTransfer *transfer, RequestChain *chain, const CurlArgument *argument) {
    Import *import = transfer->import;
    Arena *arena = &import->arena;
    Template name;
    Template content;
    if (!template_cut(arena, argument->value, '=', &name, &content)) {
        curl_refuse(transfer, argument, "its value has no `=`");
        return;
    }

    PartHead head = {0};
    bool has_syntax = argument->role == CURL_FORM;
    bool is_upload = has_syntax && template_take_prefix(arena, &content, "@");
    bool reads_file = is_upload || (has_syntax && template_take_prefix(arena, &content, "<"));
    if (has_syntax) {
        Template rest = content;
        content = take_form_word(arena, &rest);
        read_part_parameters(transfer, argument, rest, &head);
    }
    Text text = TEXT("");
    if (is_upload && !head.has_filename && template_is_literal(content, &text)) {
        head.filename = template_of_text(arena, path_name(text));
        head.has_filename = true;
    }

    // Where the name that it is sent under tells nothing, its real name may.
    if (is_upload && !head.has_type && !content_type_of(head.filename) && content_type_of(content)) {
        head.type = template_of_text(arena, text_of(content_type_of(content)));
        head.has_type = true;
    }

    Text name_text = literal_or_empty(name);
    const char *code =
        reads_file ? curl_file_bytes(transfer, argument, content)
                   : code_of_string(import, hide_in_field(import, name_text, NAME_OF_MEMBER, content));
    chain_add_part(chain, name, code, head.has_filename ? &head.filename : NULL,
                   head.has_type ? &head.type : NULL);
}
