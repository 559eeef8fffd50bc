#include "natives/http/base_url.h"

#include "base/path.h"
#include "natives/http/request.h"
#include "wire/upgrade.h"

bool call_find_base_url(Call *call, Value *base_url) {
    Value name = value_unit();
    if (!string_new(call->heap, TEXT("base_url"), &name))
        return false;
    Value found = vm_nearest_variable(call->vm, name.string);
    value_release(call->heap, name);
    *base_url = found.type == TYPE_WITHHELD ? value_unit() : value_retain(found);
    return true;
}

// No retry mends these, and none is the error that `assert_throws` awaits.
static bool as_slip(Call *call) {
    vm_mark_slip(call->vm);
    return false;
}

bool call_require_base_url(Call *call, const char *user, Arena *arena, Value *base_url, Url *url) {
    if (!call_find_base_url(call, base_url))
        return false;
    if (base_url->type == TYPE_UNIT) {
        vm_throw(call->vm, "%s needs the variable `base_url`; set it under [variables] or with --var", user);
        return as_slip(call);
    }
    if (base_url->type != TYPE_STRING) {
        vm_throw(call->vm, "`base_url` must be a string, not %s", value_type_name(*base_url));
        return as_slip(call);
    }
    Text text = value_text(*base_url);
    if (!call_check_head_size(call, text.length) || !call_infer_url_password(call, text))
        return false;

    Buffer cause = {0};
    bool is_valid = url_parse(arena, NULL, url_with_http_scheme(arena, text), url, &cause);
    if (!is_valid)
        vm_throw(call->vm, "`base_url` is \"%s\": %s", text.bytes, error_message(&cause));
    buffer_free(&cause);
    return is_valid || as_slip(call);
}

bool call_base_for_url(Call *call, Value url, Value *base_url) {
    if (!text_starts_with(value_text(url), TEXT("/")))
        return true;
    // `${services.auth}/token` was meant for another host, and must not reach this one instead.
    if (value_gaps(url).at_start) {
        vm_throw(call->vm, "the URL ()%s begins with `()`; assert that the value is there first",
                 url.string->bytes);
        return as_slip(call);
    }

    Arena arena = call_arena(call);
    Url unused;
    bool found = call_require_base_url(call, "a URL that begins with `/`", &arena, base_url, &unused);
    arena_free(&arena);
    return found;
}

Text url_append_to_base(Arena *arena, Text base_url, Text relative) {
    Text without_fragment;
    Text rest = text_trim(base_url);
    text_split(&rest, '#', &without_fragment);
    Text start;
    Text query = without_fragment;
    text_split(&query, '?', &start);
    start = path_without_last_slashes(start);

    Text joined = ARENA_JOIN(arena, start, relative);
    if (query.length == 0 || !joined.bytes)
        return joined;
    Buffer whole = {0};
    buffer_add_url_with_query(&whole, joined, query);
    joined = arena_text(arena, buffer_text(&whole));
    arena->failed |= whole.failed;
    buffer_free(&whole);
    return joined;
}
