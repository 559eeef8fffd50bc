#include "suite/annotations.h"

#include "base/number.h"
#include "suite/near_miss.h"

#include <ctype.h>

typedef struct {
    Annotations *annotations;
    const Document *script;
    Inputs *inputs;
    Position position; // of the `@`
    Text argument;     // the rest of the line, followed by a NUL
} Use;

static bool read_tags(const Use *use) {
    Arena *arena = use->script->arena;
    const char **tags = ARENA_NEW(arena, const char *, use->argument.length / 2 + 1);
    if (!tags)
        return fail_out_of_memory(use->script->error);

    size_t count = 0;
    const char *rest = use->argument.bytes;
    for (rest += strspn(rest, " \t,"); *rest; rest += strspn(rest, " \t,")) {
        Text tag = {rest, strcspn(rest, " \t,")};
        if (tag.bytes[0] == '@')
            return document_fail(use->script, use->position,
                                 "a tag cannot begin with `@`; put each annotation on a line of its own");
        tags[count++] = arena_text(arena, tag).bytes;
        rest += tag.length;
    }
    use->annotations->tags = strings_join(arena, use->annotations->tags, (Strings){tags, count});
    return count > 0 || document_fail(use->script, use->position, "`@tags` needs a tag, as in `@tags smoke`");
}

static bool read_timeout(const Use *use) {
    Buffer cause = {0};
    bool ok = timeout_parse(use->argument, &use->annotations->timeout, &cause) ||
              document_fail(use->script, use->position, "`@timeout`: %s", error_message(&cause));
    buffer_free(&cause);
    return ok;
}

static bool read_retries(const Use *use) {
    int64_t count = 0;
    if (!integer_parse(use->argument, &count) || count < 0 || count > RETRIES_LIMIT)
        return document_fail(use->script, use->position,
                             "`@retries` needs a whole number from 0 to %d, as in `@retries 2`",
                             RETRIES_LIMIT);
    use->annotations->retries = (int)count;
    return true;
}

static bool read_serial(const Use *use) {
    use->annotations->serial = true;
    return use->argument.length == 0 ||
           document_fail(use->script, use->position, "nothing may follow `@serial` on its line");
}

static bool read_skip(const Use *use) {
    use->annotations->skip = use->argument.length > 0 ? use->argument.bytes : "marked @skip";
    return true;
}

static bool read_cases(const Use *use) {
    if (use->annotations->cases.document)
        return document_fail(use->script, use->position, "a comment can have only one `@cases`");
    Data path = {.type = DATA_STRING, .position = use->position, .text = use->argument};
    static const Key key = {"cases", &key_cases, KEY_FIELD(Annotations, cases)};
    return document_read_key(use->script, &key, &path, use->annotations) &&
           cases_load(&use->annotations->cases, use->inputs);
}

static const struct {
    const char *name;
    bool (*read)(const Use *use);
    const char *mistaken_for[3]; // what other tools and the manifest call it
} known[] = {
    {"tags", read_tags, {"tagged"}},
    {"timeout", read_timeout},
    {"retries", read_retries, {"retry"}},
    {"serial", read_serial, {"sequential", "serially", "parallel_safe"}},
    {"skip", read_skip, {"skipped", "disabled", "ignore"}},
    {"cases", read_cases, {"parametrize", "each"}},
};

// The annotation that `word` was meant to be, or NULL. Others, such as `@author`, belong to other tools.
static const char *intended_annotation(Text word) {
    // In `@timeout(30s)` and `@skip:` only the punctuation is wrong.
    size_t length = 0;
    while (length < word.length && (isalpha((unsigned char)word.bytes[length]) || word.bytes[length] == '_'))
        length++;
    word.length = length;

    for (size_t index = 0; index < COUNT_OF(known); index++) {
        if (is_near_miss(word, text_of(known[index].name)))
            return known[index].name;
        for (size_t other = 0; other < COUNT_OF(known[index].mistaken_for); other++) {
            const char *alias = known[index].mistaken_for[other];
            if (alias && text_equals_ignoring_case(word, text_of(alias)))
                return known[index].name;
        }
    }
    return NULL;
}

static bool read_annotation(Use *use, Text line) {
    size_t end = strcspn(line.bytes, " \t");
    Text word = text_slice(line, 1, end);
    use->argument = text_trim(text_slice(line, end, line.length));
    for (size_t index = 0; index < COUNT_OF(known); index++)
        if (text_is(word, known[index].name))
            return known[index].read(use);

    const char *intended = intended_annotation(word);
    return !intended ||
           document_fail(use->script, use->position, "unknown annotation `@%.*s`; did you mean `@%s`?",
                         TEXT_ARGUMENTS(word), intended);
}

bool annotations_read(Annotations *annotations, Comment comment, const Document *script, Inputs *inputs) {
    *annotations = (Annotations){.retries = RETRIES_UNSET};
    for (size_t index = 0; index < comment.count; index++) {
        const CommentLine *line = &comment.items[index];
        if (line->text.bytes[0] == '@') {
            if (!read_annotation(&(Use){annotations, script, inputs, line->position}, line->text))
                return false;
        } else if (!annotations->name && line->text.bytes[0] != '\0') {
            annotations->name = line->text.bytes;
        }
    }
    return !script->arena->failed || fail_out_of_memory(script->error);
}

const CommentLine *annotations_find_first(Comment comment) {
    for (size_t index = 0; index < comment.count; index++) {
        Text text = comment.items[index].text;
        if (text.bytes[0] == '@' && intended_annotation(text_slice(text, 1, text.length)))
            return &comment.items[index];
    }
    return NULL;
}

void annotations_apply(const Annotations *annotations, Arena *arena, Test *test) {
    test->tags = strings_unite(arena, test->tags, annotations->tags);
    if (annotations->timeout > 0)
        test->timeout = annotations->timeout;
    if (annotations->retries != RETRIES_UNSET)
        test->retries = annotations->retries;
    if (annotations->serial)
        test->parallel_safe = false;
    if (annotations->skip)
        test->skip = annotations->skip;
}
