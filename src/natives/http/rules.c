#include "natives/http/rules.h"

#include "natives/assert/patterns.h"
#include "natives/http/request.h"
#include "natives/options.h"
#include "query/regex.h"
#include "secrets/learning.h"
#include "session/state.h"
#include "wire/percent.h"

enum { LOWEST_STATUS = 200, HIGHEST_STATUS = 599, PATH_LIMIT = 100, SEARCH_MEMORY_LIMIT = 16 << 20 };

// With neither a text nor a regular expression, it is any path.
typedef struct {
    Buffer text;
    Regex *regex;
} Path;

// Which requests a rule is for. It holds no script value, since the listener's thread applies it.
typedef struct {
    Buffer method; // "*" is any
    LIST(Path) paths;
} Condition;

static void free_condition(void *state) {
    Condition *condition = state;
    for (size_t index = 0; index < condition->paths.count; index++) {
        buffer_free(&condition->paths.items[index].text);
        regex_free(condition->paths.items[index].regex);
    }
    LIST_FREE(&condition->paths);
    buffer_free(&condition->method);
    free(condition);
}

// `/a b` and `/a%20b` are one path, whichever side has the escapes.
static bool is_same_path(Text left, Text right) {
    size_t left_offset = 0;
    size_t right_offset = 0;
    while (left_offset < left.length && right_offset < right.length) {
        // But `%2F` separates no segments.
        if ((left.bytes[left_offset] == '/') != (right.bytes[right_offset] == '/'))
            return false;
        if (url_next_byte(left, &left_offset) != url_next_byte(right, &right_offset))
            return false;
    }
    return left_offset == left.length && right_offset == right.length;
}

static bool regex_finds(const Regex *regex, Text path) {
    if (utf8_valid_length(path) < path.length)
        return false;
    Heap heap = {.limit = SEARCH_MEMORY_LIMIT};
    Buffer error = {0};
    bool found = false;
    bool searched = regex_matches(regex, &heap, path, &found, &error);
    buffer_free(&error);
    return searched && found;
}

static bool path_fits(const Path *wanted, Text path) {
    if (wanted->regex)
        return regex_finds(wanted->regex, path);
    return wanted->text.length == 0 || is_same_path(buffer_text(&wanted->text), path);
}

static bool condition_holds(const void *state, const ReceivedRequest *request) {
    const Condition *condition = state;
    Text method = buffer_text(&condition->method);
    if (!text_is(method, "*") && !text_equals_ignoring_case(method, request->method))
        return false;
    for (size_t index = 0; index < condition->paths.count; index++)
        if (path_fits(&condition->paths.items[index], request->path))
            return true;
    return false;
}

static bool is_pattern(Value value, PatternKind kind) {
    return value.type == TYPE_PATTERN && pattern_of(value)->kind == kind;
}

static bool read_path(Call *call, Value given, Path *path) {
    if (given.type == TYPE_STRING) {
        if (given.string->bytes[0] != '/' || strchr(given.string->bytes, '?'))
            return vm_throw(call->vm, "a rule's path must begin with `/` and have no query, but it is \"%s\"",
                            given.string->bytes);
        buffer_add(&path->text, value_text(given));
        return !path->text.failed || heap_fail(call->heap, FAULT_MEMORY);
    }
    if (is_pattern(given, PATTERN_ANYTHING))
        return true;
    if (is_pattern(given, PATTERN_OF_TYPE) && text_is(value_text(pattern_of(given)->argument), "string"))
        return true;
    if (!is_pattern(given, PATTERN_REGEX))
        return vm_throw(call->vm, "a rule's path must be a string, `regex(…)` or `anything()`, or `one_of` "
                                  "those, since the listener answers while the script is busy");

    Buffer error = {0};
    path->regex = regex_compile(call->heap, value_text(pattern_of(given)->argument), &error);
    if (!path->regex)
        vm_throw_buffer(call->vm, &error);
    buffer_free(&error);
    return path->regex != NULL;
}

static bool add_path(Call *call, Value given, Condition *condition) {
    if (!LIST_PUSH(&condition->paths, (Path){0}))
        return heap_fail(call->heap, FAULT_MEMORY);
    Path *path = &condition->paths.items[condition->paths.count - 1];
    return read_path(call, given, path) && heap_charge(call->heap, 1 + (path->text.length / 16));
}

static bool read_condition(Call *call, Value method, Value path, Condition *condition) {
    if (!http_is_token(value_text(method)))
        return vm_throw(call->vm, "`%s` is not a valid HTTP method", method.string->bytes);
    buffer_add(&condition->method, value_text(method));
    if (condition->method.failed)
        return heap_fail(call->heap, FAULT_MEMORY);
    if (!is_pattern(path, PATTERN_ONE_OF))
        return add_path(call, path, condition);

    const Array *choices = pattern_of(path)->argument.array;
    if (choices->count > PATH_LIMIT)
        return vm_throw(call->vm, "a rule can have at most %d paths", PATH_LIMIT);
    for (uint32_t index = 0; index < choices->count; index++)
        if (!add_path(call, choices->items[index], condition))
            return false;
    return true;
}

// The reply

typedef struct {
    Call *call;
    Arena arena;
    LIST(Header) headers;
    Buffer json;
    ListenerRule rule;
} Reply;

static bool add_header(Reply *reply, Text name, Value value) {
    Call *call = reply->call;
    if (value.type == TYPE_UNIT)
        return true;
    Header header = {name};
    if (!call_read_scalar(call, "the value of a reply's header", value, &reply->arena, &header.value))
        return false;
    Buffer *error = call_buffer(call);
    if (!header_check(header, error))
        return vm_throw_buffer(call->vm, error);
    return LIST_PUSH(&reply->headers, header) ? heap_charge(call->heap, 1)
                                              : heap_fail(call->heap, FAULT_MEMORY);
}

// An array repeats the name.
static bool add_headers(Reply *reply, Map *headers) {
    if (!map_sort(reply->call->heap, headers))
        return false;
    for (uint32_t index = 0; index < headers->count; index++) {
        const MapEntry *entry = &headers->entries[index];
        bool repeats = entry->value.type == TYPE_ARRAY;
        const Value *values = repeats ? entry->value.array->items : &entry->value;
        uint32_t count = repeats ? entry->value.array->count : 1;
        for (uint32_t position = 0; position < count; position++)
            if (!add_header(reply, string_text(entry->key), values[position]))
                return false;
    }
    return true;
}

// After the headers, since one of those may name another type.
static bool set_json(Reply *reply, Value value) {
    Call *call = reply->call;
    Buffer *error = call_buffer(call);
    if (!value_to_json(call->heap, value, false, &reply->json, error))
        return vm_throw_buffer(call->vm, error);
    reply->rule.body = buffer_text(&reply->json);

    Header type = {TEXT("content-type"), TEXT("application/json")};
    bool has_type = headers_find((Headers){reply->headers.items, reply->headers.count}, type.name);
    return has_type || LIST_PUSH(&reply->headers, type) || heap_fail(call->heap, FAULT_MEMORY);
}

static bool read_reply(Reply *reply, const Map *map) {
    Call *call = reply->call;
    const Value *status = NULL;
    const Value *headers = NULL;
    const Value *json = NULL;
    const Value *body = NULL;
    const Value *delay = NULL;
    const Value *times = NULL;
    const Option options[] = {
        {"status", TYPE_BIT(TYPE_INT), "an integer", &status},
        {"headers", TYPE_BIT(TYPE_MAP), "a map", &headers},
        {"json", UINT32_MAX, "any value", &json},
        {"body", TYPE_BIT(TYPE_STRING) | TYPE_BIT(TYPE_BLOB), "a string or a blob", &body},
        {"delay", TYPE_BIT(TYPE_STRING), "a duration such as \"50ms\"", &delay},
        {"times", TYPE_BIT(TYPE_INT), "an integer", &times},
    };
    if (!call_read_options(call, "a reply", map, options, COUNT_OF(options)))
        return false;
    if (status && (status->integer < LOWEST_STATUS || status->integer > HIGHEST_STATUS))
        return vm_throw(call->vm, "`status` of a reply must be from %d to %d", LOWEST_STATUS, HIGHEST_STATUS);
    if (times && times->integer < 0)
        return vm_throw(call->vm, "`times` of a reply cannot be negative");
    if (json && body)
        return vm_throw(call->vm, "a reply has `json` or `body`, not both");

    ListenerRule *rule = &reply->rule;
    rule->status = status ? (int)status->integer : LOWEST_STATUS;
    rule->times = times ? times->integer : INT64_MAX;
    rule->body = body ? value_text(*body) : TEXT("");
    if (delay && !call_read_duration(call, *delay, &rule->delay))
        return false;
    if (headers && !add_headers(reply, headers->map))
        return false;
    if (json && !set_json(reply, *json))
        return false;
    rule->headers = (Headers){reply->headers.items, reply->headers.count};
    return true;
}

// A stand-in may hand out a token, which the service then shows somewhere else.
static bool learn_from_reply(Call *call, const ListenerRule *rule) {
    if (!secrets_learn_headers(call_session(call)->options.secrets, rule->headers))
        return heap_fail(call->heap, FAULT_MEMORY);
    return call_learn_secrets(call, rule->body);
}

static bool hand_over(Call *call, Listener *listener, ListenerRule *rule, Condition *condition) {
    rule->matches = condition_holds;
    rule->free_condition = free_condition;
    rule->condition = condition;
    Buffer *cause = call_buffer(call);
    return listener_add_rule(listener, rule, cause) ||
           vm_throw(call->vm, "cannot add the rule: %s", error_message(cause));
}

bool call_add_rule(Call *call, Listener *listener, Value method, Value path, const Map *map) {
    Condition *condition = calloc(1, sizeof *condition);
    if (!condition)
        return heap_fail(call->heap, FAULT_MEMORY);
    Reply reply = {call, call_arena(call), .json = heap_buffer(call->heap)};
    bool added = read_condition(call, method, path, condition) && read_reply(&reply, map) &&
                 learn_from_reply(call, &reply.rule);
    if (added)
        added = hand_over(call, listener, &reply.rule, condition);
    else
        free_condition(condition);

    arena_free(&reply.arena);
    LIST_FREE(&reply.headers);
    buffer_free(&reply.json);
    return added;
}
