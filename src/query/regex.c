// An expression may come from a schema, and its subject from a server, so no search may run without end.
// `code` calls back at each step, which bounds it and notices the deadline, but is slow. An expression that
// is prepared for reuse also has `quick_code`, which answers for most short subjects before `code` is tried.
#include "query/regex.h"

#include "base/utf8.h"
#include "lang/value/array.h"
#include "lang/value/gaps.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    BASE_STEPS = 10 * 1000 * 1000,
    STEPS_PER_BYTE = 32,
    STEPS_BETWEEN_POLLS = 64,
    LONGEST_QUICK_SUBJECT = 256,
    QUICK_MATCH_LIMIT = 1000,
    BACKTRACKING_LIMIT = 256 << 20,
};

struct Regex {
    Buffer expression; // as it was written
    Buffer rewritten;  // for PCRE2, if it was written in another syntax
    bool is_rewritten;
    pcre2_code *code;

    // Machine code that never calls back. It is tried only where PCRE2's own limit, set low, bounds the whole
    // search. If it reaches that, `code` starts again.
    pcre2_code *quick_code;
    pcre2_match_context *quick_context;
};

// PCRE2's own limit starts afresh at each place in the subject, and knows no clock. So expressions are
// compiled to call back at every step.
typedef struct {
    Heap *heap;
    size_t steps_left;
    size_t position;
} Progress;

void regex_free(Regex *regex) {
    if (!regex)
        return;
    buffer_free(&regex->expression);
    buffer_free(&regex->rewritten);
    pcre2_code_free(regex->code);
    pcre2_code_free(regex->quick_code);
    pcre2_match_context_free(regex->quick_context);
    free(regex);
}

Text regex_expression(const Regex *regex) {
    return buffer_text(&regex->expression);
}

static bool explain(Buffer *error, const char *what, Text expression, int code) {
    PCRE2_UCHAR cause[256];
    pcre2_get_error_message(code, cause, sizeof cause);
    buffer_printf(error, "%s `", what);
    buffer_add(error, expression);
    return fail_with(error, "`: %s", (const char *)cause);
}

// NULL on failure, with PCRE2's code for it and its place.
static pcre2_code *make_code(const Regex *regex, uint32_t options, int *code, PCRE2_SIZE *offset) {
    Text expression = buffer_text(regex->is_rewritten ? &regex->rewritten : &regex->expression);
    options |= PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C;
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    if (!context) {
        *code = PCRE2_ERROR_HEAP_FAILED;
        return NULL;
    }
    if (regex->is_rewritten) {
        options |= PCRE2_DOLLAR_ENDONLY | PCRE2_MATCH_UNSET_BACKREF;
        pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    }
    pcre2_code *made =
        pcre2_compile((PCRE2_SPTR)expression.bytes, expression.length, options, code, offset, context);
    pcre2_compile_context_free(context);
    return made;
}

// `rewritten` is NULL for an expression in PCRE2's own syntax.
static bool compile(Regex *regex, Heap *heap, Text expression, const Text *rewritten, Buffer *error) {
    if (expression.length > REGEX_SIZE_LIMIT)
        return fail_with(error, "a regular expression of %zu bytes is larger than the limit of 64 KiB",
                         expression.length);
    buffer_add(&regex->expression, expression);
    regex->is_rewritten = rewritten != NULL;
    if (rewritten)
        buffer_add(&regex->rewritten, *rewritten);
    if (regex->expression.failed || regex->rewritten.failed)
        return heap_fail(heap, FAULT_MEMORY);

    int code;
    PCRE2_SIZE offset = 0;
    regex->code = make_code(regex, PCRE2_AUTO_CALLOUT, &code, &offset);
    if (regex->code)
        return heap_poll(heap);
    if (code == PCRE2_ERROR_HEAP_FAILED)
        return heap_fail(heap, FAULT_MEMORY);
    explain(error, "invalid regular expression", expression, code);
    if (!rewritten)
        buffer_printf(error, " at offset %zu", utf8_count(text_slice(expression, 0, offset)));
    return false;
}

static Regex *new_regex(Heap *heap, Text expression, const Text *rewritten, Buffer *error) {
    Regex *regex = calloc(1, sizeof *regex);
    if (!regex) {
        heap_fail(heap, FAULT_MEMORY);
        return NULL;
    }
    if (!compile(regex, heap, expression, rewritten, error)) {
        regex_free(regex);
        return NULL;
    }
    return regex;
}

Regex *regex_compile(Heap *heap, Text expression, Buffer *error) {
    return new_regex(heap, expression, NULL, error);
}

Regex *regex_compile_rewritten(Heap *heap, Text written, Text expression, Buffer *error) {
    return new_regex(heap, written, &expression, error);
}

void regex_prepare_for_reuse(Regex *regex) {
    int code;
    PCRE2_SIZE offset;
    regex->quick_code = make_code(regex, 0, &code, &offset);
    if (!regex->quick_code || pcre2_jit_compile(regex->quick_code, PCRE2_JIT_COMPLETE) != 0)
        return;
    regex->quick_context = pcre2_match_context_create(NULL);
    if (regex->quick_context)
        pcre2_set_match_limit(regex->quick_context, QUICK_MATCH_LIMIT);
}

static int take_step(pcre2_callout_block *block, void *context) {
    Progress *progress = context;
    size_t scanned =
        block->current_position > progress->position ? block->current_position - progress->position : 0;
    progress->position = block->current_position;
    if (--progress->steps_left == 0)
        return PCRE2_ERROR_MATCHLIMIT;
    bool may_go_on = progress->steps_left % STEPS_BETWEEN_POLLS
                         ? heap_charge(progress->heap, 1 + scanned / 16)
                         : heap_poll(progress->heap);
    return may_go_on ? 0 : PCRE2_ERROR_CALLOUT;
}

// All searches with the context share one allowance of steps. NULL when memory runs out.
static pcre2_match_context *bounded_context(Progress *progress, Heap *heap, Text subject) {
    pcre2_match_context *context = pcre2_match_context_create(NULL);
    if (!context)
        return NULL;
    *progress = (Progress){heap, BASE_STEPS + STEPS_PER_BYTE * subject.length, 0};
    size_t room = heap->limit > heap->used ? heap->limit - heap->used : 0;
    pcre2_set_callout(context, take_step, progress);
    pcre2_set_match_limit(context, UINT32_MAX);
    pcre2_set_heap_limit(context, (uint32_t)((room < BACKTRACKING_LIMIT ? room : BACKTRACKING_LIMIT) >> 10));
    return context;
}

static int run_bounded(Heap *heap, const pcre2_code *code, Text subject, pcre2_match_data *groups) {
    Progress progress;
    pcre2_match_context *context = bounded_context(&progress, heap, subject);
    if (!context)
        return PCRE2_ERROR_NOMEMORY;
    int result =
        pcre2_match(code, (PCRE2_SPTR)subject.bytes, subject.length, 0, PCRE2_NO_UTF_CHECK, groups, context);
    pcre2_match_context_free(context);
    return result;
}

static bool fail_to_match(const Regex *regex, Heap *heap, int code, Buffer *error) {
    if (code == PCRE2_ERROR_CALLOUT)
        return false; // the heap has the fault already
    if (code == PCRE2_ERROR_NOMEMORY)
        return heap_fail(heap, FAULT_MEMORY);
    return explain(error, "gave up on the regular expression", regex_expression(regex), code);
}

static bool collect_groups(Heap *heap, pcre2_match_data *groups, Value subject, Value *result) {
    uint32_t count = pcre2_get_ovector_count(groups);
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(groups);
    if (!array_new(heap, count, result))
        return false;
    for (uint32_t index = 0; index < count; index++, bounds += 2) {
        Value group = value_unit();
        if (bounds[0] != PCRE2_UNSET) {
            if (!string_new(heap, text_slice(value_text(subject), bounds[0], bounds[1]), &group))
                return false;
            string_inherit_gaps(group.string, subject, bounds[0]);
        }
        if (!array_push(heap, result->array, group))
            return false;
    }
    return true;
}

// The result is the caller's to free, and says where the groups lie if `found`. NULL on failure.
static pcre2_match_data *search(const Regex *regex, Heap *heap, Text subject, bool *found, Buffer *error) {
    if (!heap_charge(heap, 1 + subject.length / 16))
        return NULL;
    pcre2_match_data *groups = pcre2_match_data_create_from_pattern(regex->code, NULL);
    int result = groups ? run_bounded(heap, regex->code, subject, groups) : PCRE2_ERROR_NOMEMORY;
    *found = result >= 0;
    if (*found || result == PCRE2_ERROR_NOMATCH)
        return groups;
    fail_to_match(regex, heap, result, error);
    pcre2_match_data_free(groups);
    return NULL;
}

// False if that gave no answer.
static bool search_quickly(const Regex *regex, Text subject, bool *found) {
    if (!regex->quick_context || subject.length > LONGEST_QUICK_SUBJECT)
        return false;
    pcre2_match_data *groups = pcre2_match_data_create(1, NULL);
    if (!groups)
        return false;
    int result = pcre2_jit_match(regex->quick_code, (PCRE2_SPTR)subject.bytes, subject.length, 0,
                                 PCRE2_NO_UTF_CHECK, groups, regex->quick_context);
    pcre2_match_data_free(groups);
    *found = result >= 0;
    return *found || result == PCRE2_ERROR_NOMATCH;
}

bool regex_matches(const Regex *regex, Heap *heap, Text subject, bool *found, Buffer *error) {
    if (search_quickly(regex, subject, found))
        return heap_charge(heap, 4 + subject.length);
    pcre2_match_data *groups = search(regex, heap, subject, found, error);
    bool searched = groups != NULL;
    pcre2_match_data_free(groups);
    return searched;
}

bool regex_captures(const Regex *regex, Heap *heap, Value subject, Value *captured, Buffer *error) {
    bool found = false;
    pcre2_match_data *groups = search(regex, heap, value_text(subject), &found, error);
    bool searched = groups && (!found || collect_groups(heap, groups, subject, captured));
    pcre2_match_data_free(groups);
    return searched;
}

static bool collect_matches(const Regex *regex, Heap *heap, Value subject, pcre2_match_data *groups,
                            pcre2_match_context *context, Array *all, Buffer *error) {
    Text text = value_text(subject);
    size_t offset = 0;
    uint32_t options = PCRE2_NO_UTF_CHECK;
    for (;;) {
        int result =
            pcre2_match(regex->code, (PCRE2_SPTR)text.bytes, text.length, offset, options, groups, context);
        if (result < 0)
            return result == PCRE2_ERROR_NOMATCH || fail_to_match(regex, heap, result, error);
        if (!array_push(heap, all, value_unit()) ||
            !collect_groups(heap, groups, subject, &all->items[all->count - 1]))
            return false;

        // After an empty match the next may begin at the same place, but must not be that match again.
        const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(groups);
        offset = bounds[1];
        options = PCRE2_NO_UTF_CHECK;
        if (bounds[0] >= bounds[1])
            options |= PCRE2_NOTEMPTY_ATSTART;
    }
}

bool regex_captures_all(const Regex *regex, Heap *heap, Value subject, Value *all, Buffer *error) {
    if (!heap_charge(heap, 1 + value_text(subject).length / 16) || !array_new(heap, 0, all))
        return false;
    Progress progress;
    pcre2_match_context *context = bounded_context(&progress, heap, value_text(subject));
    pcre2_match_data *groups = pcre2_match_data_create_from_pattern(regex->code, NULL);
    bool collected = context && groups
                         ? collect_matches(regex, heap, subject, groups, context, all->array, error)
                         : heap_fail(heap, FAULT_MEMORY);
    pcre2_match_data_free(groups);
    pcre2_match_context_free(context);
    return collected;
}

// `*length` is the room to make in `out`. If that is too little, it becomes the room that is needed.
static int substitute(const Regex *regex, Heap *heap, Text subject, Text replacement, Buffer *out,
                      size_t *length) {
    Progress progress;
    pcre2_match_context *context = bounded_context(&progress, heap, subject);
    int result = PCRE2_ERROR_HEAP_FAILED;
    if (context && buffer_reserve(out, *length)) {
        uint32_t options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY |
                           PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_NO_UTF_CHECK;
        result = pcre2_substitute(regex->code, (PCRE2_SPTR)subject.bytes, subject.length, 0, options, NULL,
                                  context, (PCRE2_SPTR)replacement.bytes, replacement.length,
                                  (PCRE2_UCHAR *)out->bytes + out->length, length);
    }
    pcre2_match_context_free(context);
    return result;
}

bool regex_replace(const Regex *regex, Heap *heap, Text subject, Text replacement, Buffer *out,
                   Buffer *error) {
    size_t length = subject.length + replacement.length + 1;
    int result = substitute(regex, heap, subject, replacement, out, &length);
    if (result == PCRE2_ERROR_NOMEMORY)
        result = substitute(regex, heap, subject, replacement, out, &length);
    if (result >= 0) {
        out->length += length;
        return heap_charge(heap, 1 + length / 16);
    }

    if (result == PCRE2_ERROR_HEAP_FAILED)
        return heap_fail(heap, FAULT_MEMORY);
    bool is_bad_replacement = result == PCRE2_ERROR_BADREPLACEMENT || result == PCRE2_ERROR_NOSUBSTRING ||
                              result == PCRE2_ERROR_REPMISSINGBRACE;
    if (!is_bad_replacement)
        return fail_to_match(regex, heap, result, error);
    explain(error, "invalid replacement", replacement, result);
    return fail_with(error, "; `$1` is a group, and `$$` is a dollar sign");
}
