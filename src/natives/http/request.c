// The natives that build a request. Each checks its arguments and adds steps to the chain that request.h
// describes. While a native runs, the call's result holds the chain so far.
#include "natives/http/request.h"

#include "base/base64.h"
#include "base/file.h"
#include "natives/http/base_url.h"
#include "natives/http/unsent.h"
#include "natives/long_text.h"
#include "natives/natives.h"
#include "secrets/names.h"
#include "session/state.h"
#include "wire/jar.h"
#include "wire/multipart.h"

// A chain may be long, so the steps that die with this one are released in a loop.
static void release_steps(Heap *heap, Host *host) {
    Request *request = (Request *)host;
    step_end_pending(request);
    value_release(heap, request->name);
    value_release(heap, request->value);
    Value step = request->previous;
    while (step.type == TYPE_REQUEST && step.object->references == 1) {
        Value previous = value_take(&request_of(step)->previous);
        value_replace(heap, &step, previous);
    }
    value_release(heap, step);
}

static const char *fault_of_dropping(const Host *host) {
    const Request *request = (const Request *)host;
    if (request->was_sent)
        return NULL;
    if (request->kind == STEP_TARGET || request->kind == STEP_BASE)
        return "this request is never sent; add `.send()`";
    return "this request is never sent; add `.send()`, or keep it in a variable: each method gives a new "
           "request, as in `req = req.bearer(token)`";
}

const HostClass request_class = {
    .name = "Request",
    .type = TYPE_REQUEST,
    .size = sizeof(Request),
    .release_values = release_steps,
    .dropping_fault = fault_of_dropping,
};

// Adds a step to the call's result, which is the request so far.
static bool add_step(Call *call, StepKind kind, Value name, Value value) {
    Value next = value_unit();
    Request *request = host_new(call->heap, &request_class, &next);
    if (!request)
        return false;
    request->previous = call->result;
    request->kind = kind;
    request->step_count = kind == STEP_TARGET ? 1 : request_of(call->result)->step_count + 1;
    request->name = value_retain(name);
    request->value = value_retain(value);
    call->result = next;
    return step_start_pending(call, request) && heap_charge(call->heap, 1);
}

static void start_from_receiver(Call *call) {
    call->result = value_retain(call->arguments[0]);
}

static bool start_request(Call *call, Value method, Value url) {
    Value *base_url = call_slot(call);
    if (!call_check_head_size(call, value_text(url).length) || !call_base_for_url(call, url, base_url) ||
        !add_step(call, STEP_TARGET, method, url))
        return false;
    if (base_url->type == TYPE_UNIT)
        return call_infer_url_password(call, value_text(url));
    return add_step(call, STEP_BASE, value_unit(), *base_url);
}

static bool any_method(Call *call) {
    Text method = value_text(call->arguments[0]);
    if (!call_check_head_size(call, method.length))
        return false;
    if (!http_is_token(method))
        return vm_throw(call->vm, "`%.*s` is not a valid HTTP method", TEXT_ARGUMENTS(method));
    return start_request(call, call->arguments[0], call->arguments[1]);
}

static bool start_with(Call *call, Text method) {
    Value *name = call_slot(call);
    return string_new(call->heap, method, name) && start_request(call, *name, call->arguments[0]);
}

static bool start_get(Call *call) {
    return start_with(call, TEXT("GET"));
}

static bool start_post(Call *call) {
    return start_with(call, TEXT("POST"));
}

static bool start_put(Call *call) {
    return start_with(call, TEXT("PUT"));
}

static bool start_patch(Call *call) {
    return start_with(call, TEXT("PATCH"));
}

static bool start_delete(Call *call) {
    return start_with(call, TEXT("DELETE"));
}

static bool start_head(Call *call) {
    return start_with(call, TEXT("HEAD"));
}

static bool start_options(Call *call) {
    return start_with(call, TEXT("OPTIONS"));
}

// Fields: the named values of headers, cookies, queries, forms and parts.

typedef struct Fields Fields;

// `content` is a string, a blob or unit.
typedef bool AddField(Fields *fields, Value name, Value content);

struct Fields {
    Call *call;
    const char *kind; // for messages
    AddField *add;
    Buffer *buffer; // the call's
};

static Fields start_fields(Call *call, const char *kind, AddField *add) {
    start_from_receiver(call);
    return (Fields){call, kind, add, call_buffer(call)};
}

static bool add_field_value(Fields *fields, Value name, Value value) {
    Call *call = fields->call;
    if (value.type == TYPE_STRING || value.type == TYPE_BLOB || value.type == TYPE_UNIT)
        return heap_charge(call->heap, 1) && fields->add(fields, name, value);
    if (!value_is_number(value) && value.type != TYPE_BOOL && value.type != TYPE_CHAR)
        return vm_throw(call->vm, "%s `%.*s` must be a string, a number or a bool, not %s", fields->kind,
                        TEXT_ARGUMENTS(value_text(name)), value_type_name(value));
    Buffer shown = {0};
    Value string = value_unit();
    bool added = value_display(call->heap, value, &shown) &&
                 string_from_buffer(call->heap, &shown, &string) && heap_charge(call->heap, 1) &&
                 fields->add(fields, name, string);
    value_release(call->heap, string);
    buffer_free(&shown);
    return added;
}

// An array repeats the name.
static bool add_field(Fields *fields, Value name, Value value) {
    if (value.type != TYPE_ARRAY)
        return add_field_value(fields, name, value);
    for (size_t index = 0; index < value.array->count; index++)
        if (!add_field_value(fields, name, value.array->items[index]))
            return false;
    return true;
}

// The call's arguments are a name and a value, or a map of them.
static bool add_arguments(Fields *fields) {
    const Value *arguments = fields->call->arguments;
    if (arguments[1].type != TYPE_MAP)
        return add_field(fields, arguments[1], arguments[2]);
    Map *map = arguments[1].map;
    if (!map_sort(fields->call->heap, map))
        return false;
    for (size_t index = 0; index < map->count; index++)
        if (!add_field(fields, value_of(map->entries[index].key), map->entries[index].value))
            return false;
    return true;
}

static bool fits_in_head(Fields *fields, Value name, Value content) {
    return call_check_head_size(fields->call, fields->buffer->length + value_text(name).length +
                                                  text_or_nothing(content).length);
}

static bool add_header(Fields *fields, Value name, Value content) {
    Call *call = fields->call;
    Header header = {value_text(name), text_or_nothing(content)};
    if (!fits_in_head(fields, name, content))
        return false;
    if (!header_check(header, fields->buffer))
        return call_learn_refused(call, STEP_HEADER, header) && vm_throw_buffer(call->vm, fields->buffer);
    if (header_is_authorization(header.name) && !call_infer_secret(call, header.name, header.value))
        return false;
    return add_step(call, STEP_HEADER, name, content);
}

static bool with_headers(Call *call) {
    Fields fields = start_fields(call, "header", add_header);
    return add_arguments(&fields);
}

static bool with_bearer(Call *call) {
    Fields fields = start_fields(call, "header", add_header);
    Text token = value_text(call->arguments[1]);
    Value *name = call_slot(call);
    Value *value = call_slot(call);
    bool is_made = call_infer_secret(call, TEXT("authorization"), token) &&
                   string_new(call->heap, TEXT("authorization"), name) &&
                   string_new(call->heap, TEXT("Bearer "), value) && string_append(call->heap, value, token);

    // A header whose value is unit removes the earlier ones of its name.
    return is_made && add_header(&fields, *name, value_unit()) && add_header(&fields, *name, *value);
}

static bool add_cookie(Fields *fields, Value name, Value content) {
    if (!fits_in_head(fields, name, content))
        return false;
    Header cookie = {value_text(name), value_text(content)};
    if (!cookie_check(cookie, fields->buffer))
        return call_learn_refused(fields->call, STEP_COOKIE, cookie) &&
               vm_throw_buffer(fields->call->vm, fields->buffer);
    return add_step(fields->call, STEP_COOKIE, name, content);
}

static bool with_cookie(Call *call) {
    Fields fields = start_fields(call, "cookie", add_cookie);
    return add_arguments(&fields);
}

static bool add_pair(Fields *fields, Value name, Value content, Encode *escape) {
    if (content.type == TYPE_UNIT)
        return true;
    if (fields->buffer->length)
        buffer_add_byte(fields->buffer, '&');
    if (!add_in_pieces(fields->call->heap, fields->buffer, value_text(name), escape))
        return false;
    buffer_add_byte(fields->buffer, '=');
    return add_in_pieces(fields->call->heap, fields->buffer, value_text(content), escape);
}

static bool add_query_pair(Fields *fields, Value name, Value content) {
    return fits_in_head(fields, name, content) && add_pair(fields, name, content, buffer_add_url_escaped);
}

static bool add_form_pair(Fields *fields, Value name, Value content) {
    return add_pair(fields, name, content, buffer_add_form_escaped);
}

static bool with_query(Call *call) {
    Fields fields = start_fields(call, "query parameter", add_query_pair);
    Value *pairs = call_slot(call);
    return add_arguments(&fields) && string_from_buffer(call->heap, fields.buffer, pairs) &&
           add_step(call, STEP_QUERY, value_unit(), *pairs);
}

static bool add_typed_body(Call *call, Text content_type, const Buffer *bytes) {
    Value *type = call_slot(call);
    Value *body = call_slot(call);
    return string_new(call->heap, content_type, type) && string_from_buffer(call->heap, bytes, body) &&
           add_step(call, STEP_BODY, *type, *body);
}

static bool with_form(Call *call) {
    Fields fields = start_fields(call, "form field", add_form_pair);
    return add_arguments(&fields) &&
           add_typed_body(call, TEXT("application/x-www-form-urlencoded"), fields.buffer);
}

static bool with_json(Call *call) {
    start_from_receiver(call);
    Buffer *json = call_buffer(call);
    Buffer error = {0};
    bool written = value_to_json(call->heap, call->arguments[1], false, json, &error);
    if (!written)
        vm_throw_buffer(call->vm, &error);
    buffer_free(&error);
    return written && add_typed_body(call, TEXT("application/json"), json);
}

static bool with_body(Call *call) {
    start_from_receiver(call);
    return add_step(call, STEP_BODY, value_unit(), call->arguments[1]);
}

static bool read_part_options(Call *call, const Map *options, Text *filename, Text *content_type) {
    for (size_t index = 0; index < options->count; index++) {
        Text key = string_text(options->entries[index].key);
        Value value = options->entries[index].value;
        Text *option;
        if (text_is(key, "filename"))
            option = filename;
        else if (text_is(key, "content_type"))
            option = content_type;
        else
            return vm_throw(call->vm,
                            "unknown option `%s` of a part; there are `filename` and `content_type`",
                            key.bytes);
        if (value.type != TYPE_STRING && value.type != TYPE_UNIT)
            return vm_throw(call->vm, "`%s` must be a string, not %s", key.bytes, value_type_name(value));
        *option = text_or_nothing(value);
    }
    return true;
}

static bool add_part(Fields *fields, Value name, Value content) {
    Call *call = fields->call;
    Text filename = {0};
    Text content_type = {0};
    if (call->count > 3 && !read_part_options(call, call->arguments[3].map, &filename, &content_type))
        return false;
    if (content.type == TYPE_UNIT)
        return true;
    buffer_clear(fields->buffer);
    if (!call_check_head_size(call, value_text(name).length + filename.length + content_type.length))
        return false;
    if (!header_check((Header){TEXT("content_type"), content_type}, fields->buffer))
        return vm_throw_buffer(call->vm, fields->buffer);
    if (filename.bytes && !content_type.bytes)
        content_type = TEXT("application/octet-stream");
    buffer_add_part_head(fields->buffer, value_text(name), filename, content_type);
    Value head = value_unit();
    bool added =
        string_from_buffer(call->heap, fields->buffer, &head) && add_step(call, STEP_PART, head, content);
    value_release(call->heap, head);
    return added;
}

static bool with_part(Call *call) {
    Fields fields = start_fields(call, "part", add_part);
    return add_arguments(&fields);
}

static bool with_config(Call *call) {
    start_from_receiver(call);
    Text directory = path_directory(text_of(vm_calling_script(call->vm)));

    // The map is tried out now, so that a mistake in it is reported on this line and not at `send`.
    HttpSettings trial = http_settings_default();
    Arena arena = call_arena(call);
    bool valid = call_apply_settings(call, call->arguments[1], directory, &arena, &trial);
    arena_free(&arena);

    Value *name = call_slot(call);
    return valid && blob_new(call->heap, directory, name) &&
           add_step(call, STEP_CONFIG, *name, call->arguments[1]);
}

static bool basic_credentials(Call *call) {
    Text password = value_text(call->arguments[1]);
    Value *login = call_slot(call);
    *login = value_retain(call->arguments[0]);
    if (!call_check_head_size(call, value_text(*login).length + password.length) ||
        !string_append(call->heap, login, TEXT(":")) || !string_append(call->heap, login, password))
        return false;
    Buffer *result = call_buffer(call);
    buffer_add_string(result, "Basic ");
    buffer_add_base64(result, value_text(*login));
    return call_infer_secret(call, TEXT("authorization"), password) &&
           call_infer_secret(call, TEXT("authorization"), buffer_text(result)) && call_return_buffer(call);
}

static const Native rows[] = {
    {"get(url: string) -> Request", start_get, 0,
     "A GET request. Nothing is sent until `send`. A URL that begins with `/` is appended to `base_url`."},
    {"post(url: string) -> Request", start_post, 0, "A POST request."},
    {"put(url: string) -> Request", start_put, 0, "A PUT request."},
    {"patch(url: string) -> Request", start_patch, 0, "A PATCH request."},
    {"delete(url: string) -> Request", start_delete, 0, "A DELETE request."},
    {"head(url: string) -> Request", start_head, 0, "A HEAD request."},
    {"options(url: string) -> Request", start_options, 0, "An OPTIONS request."},
    {"request(method: string, url: string) -> Request", any_method, 0,
     "A request with any method, sent as it is spelt."},
    {"header(request: Request, name: string, value: any) -> Request", with_headers, 0,
     "Adds a header, also an empty one. An array repeats it, and `()` removes it, a default one too."},
    {"headers(request: Request, headers: map) -> Request", with_headers, 0, "Adds each entry as a header."},
    {"bearer(request: Request, token: string) -> Request", with_bearer, 0,
     "Sets `authorization: Bearer <token>` in place of any earlier one, and masks the token."},
    {"query(request: Request, name: string, value: any) -> Request", with_query, 0,
     "Escapes a plain value and appends it to the query. An array repeats it, and `()` leaves it out."},
    {"query(request: Request, parameters: map) -> Request", with_query, 0,
     "Appends each entry to the query."},
    {"body(request: Request, bytes: string|blob) -> Request", with_body, 0,
     "Sets the body, and no content type."},
    {"json(request: Request, value: any) -> Request", with_json, 0,
     "Sets the body to compact JSON, as `application/json` unless a header says otherwise."},
    {"form(request: Request, fields: map) -> Request", with_form, 0, "Sets the body to a URL-encoded form."},
    {"part(request: Request, name: string, value: any) -> Request", with_part, 0,
     "Adds a part to a multipart form."},
    {"part(request: Request, name: string, value: any, options: map) -> Request", with_part, 0,
     "Adds a part with a `filename`, a `content_type` or both."},
    {"cookie(request: Request, name: string, value: string|number|bool|char) -> Request", with_cookie, 0,
     "Sends a cookie with this request only, in place of the jar's of that name."},
    {"config(request: Request, settings: map) -> Request", with_config, 0,
     "Overrides the manifest's client settings for this request. Paths start at the script's directory."},
    {"basic(user: string, password: string) -> string", basic_credentials, 0,
     "The text `Basic <base64>` for an `authorization` header. It and the password are masked."},
};

const NativeTable request_natives = {"Building requests", rows, COUNT_OF(rows)};
