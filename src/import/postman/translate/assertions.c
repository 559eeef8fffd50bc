// `pm.expect(…).to…` and `pm.response.to…`.
//
// A chain is read word by word. Each assertion in it becomes a statement: one of snag's own where that
// certainly means the same, and else a sentence for chai.snag or postman.snag.
//
//     pm.expect(body.id).to.eql(7);                       assert_eq(body.id, 7);
//     pm.expect(tags).to.be.an("array").and.not.empty;    chai::expect(tags, "to be an", "array");
//                                                         chai::expect(tags, "to not be empty");
#include "import/postman/translate/translator.h"

static const char fillers[] = "to be been is that which and has have with at of same but does still also";

typedef enum {
    FLAG_NOT = 1 << 0,
    FLAG_DEEP = 1 << 1,
    FLAG_NESTED = 1 << 2,
    FLAG_ORDERED = 1 << 3,
    FLAG_ANY = 1 << 4,
    FLAG_INCLUDE = 1 << 5,
    FLAG_LENGTH = 1 << 6,
} Flag;

// Words that stand without brackets. `own` changes nothing, since data inherits no keys.
static const struct {
    const char *spellings;
    unsigned sets, clears;
} flag_words[] = {
    {"not", FLAG_NOT},
    {"deep", FLAG_DEEP},
    {"nested", FLAG_NESTED},
    {"ordered", FLAG_ORDERED},
    {"any", FLAG_ANY},
    {"all", 0, FLAG_ANY},
    {"own a an"},
    {"include includes contain contains", FLAG_INCLUDE},
    {"length lengthOf", FLAG_LENGTH},
};

enum { BARE = -1 };

typedef struct {
    const char *spellings;
    const char *verb; // comes before the flags
    const char *word; // NULL for the spelling itself
    int least, most;  // arguments, not counting a message; BARE for a word without brackets
    unsigned heeds;   // the flags, besides `not`, that bear on it
    int status;       // of a response's word that stands for one
} Word;

static const Word value_words[] = {
    {"ok true false null undefined NaN finite empty", "be", NULL, BARE},
    {"exist exists", "", "exist", BARE},
    {"a an", "be", NULL, 1, 1},
    {"instanceof instanceOf", "be", "instanceOf", 1, 1},
    {"equal equals eq", "", "equal", 1, 1, FLAG_DEEP},
    {"eql eqls", "", "deep equal", 1, 1},
    {"above gt greaterThan", "be", "above", 1, 1, FLAG_LENGTH},
    {"below lt lessThan", "be", "below", 1, 1, FLAG_LENGTH},
    {"least gte greaterThanOrEqual", "be", "at least", 1, 1, FLAG_LENGTH},
    {"most lte lessThanOrEqual", "be", "at most", 1, 1, FLAG_LENGTH},
    {"within", "be", NULL, 2, 2, FLAG_LENGTH},
    {"closeTo approximately", "be", "closeTo", 2, 2},
    {"oneOf", "be", NULL, 1, 1, FLAG_DEEP | FLAG_INCLUDE},
    {"length lengthOf", "have", "length", 1, 1},
    {"match matches", "", "match", 1, 1},
    {"string", "have", NULL, 1, 1},
    {"include includes contain contains", "", "include", 1, 1, FLAG_DEEP | FLAG_NESTED},
    {"members", "have", NULL, 1, 1, FLAG_DEEP | FLAG_ORDERED | FLAG_INCLUDE},
    {"keys key", "have", "keys", 1, MANY, FLAG_ANY | FLAG_INCLUDE},
    {"property ownProperty haveOwnProperty", "have", "property", 1, 2, FLAG_DEEP | FLAG_NESTED},
    {"satisfy satisfies", "", "satisfy", 1, 1},
    {"throw throws Throw", "", "throw", 0, 1},
    {"jsonSchema", "have", NULL, 1, 1},
    {0},
};

static const Word response_words[] = {
    {"status statusCode statusReason", "have", NULL, 1, 1},
    {"info success redirection clientError serverError error", "be", NULL, BARE},
    {"ok", "have", "status", BARE, .status = 200},
    {"accepted", "have", "status", BARE, .status = 202},
    {"withoutContent", "have", "status", BARE, .status = 204},
    {"badRequest", "have", "status", BARE, .status = 400},
    {"unauthorized unauthorised", "have", "status", BARE, .status = 401},
    {"forbidden", "have", "status", BARE, .status = 403},
    {"notFound", "have", "status", BARE, .status = 404},
    {"notAcceptable", "have", "status", BARE, .status = 406},
    {"rateLimited", "have", "status", BARE, .status = 429},
    {"header", "have", NULL, 1, 2},
    {"withBody", "have", "body", BARE},
    {"body", "have", NULL, 0, 1},
    {"json", "have", "jsonBody", BARE},
    {"jsonBody", "have", NULL, 0, 2},
    {"property", "have", NULL, 1, 2},
    {"exist", "", NULL, BARE},
    {"null undefined", "be", NULL, BARE},
    {"jsonSchema", "have", NULL, 1, 1},
    {0},
};

typedef struct {
    Translator *translator;
    Buffer statements;
    const Word *words;
    JsNode *subject_node; // until a `property` moves on from it
    const char *subject;
    unsigned flags;
    size_t count; // of assertions so far
} Chain;

static bool is_called(const JsNode *member) {
    return member->parent->kind == JS_CALL && member->parent->first == member;
}

// The `pm.expect(…)`, or the response before a `.to`, that the chain begins with. NULL if there is none.
static JsNode *find_start(Translator *translator, JsNode *node) {
    for (; node->kind == JS_MEMBER || node->kind == JS_CALL; node = node->first) {
        bool may_expect =
            node->kind == JS_CALL && (node->first->kind == JS_NAME || text_is(js_key(node->first), "expect"));
        if (!may_expect && !text_is(js_key(node), "to"))
            continue;
        const char *path = reference_of(translator, node->first).path;
        if (path && strcmp(path, may_expect ? "pm.expect" : "@response") == 0)
            return may_expect ? node : node->first;
    }
    return NULL;
}

static const Word *find_word(const Word *words, Text spelling, bool takes_brackets) {
    for (const Word *word = words; word->spellings; word++) {
        if (word_among(spelling, word->spellings) && takes_brackets == (word->least != BARE))
            return word;
    }
    return NULL;
}

static const char *sentence_of(Chain *chain, const Word *word, Text spelling) {
    unsigned flags = chain->flags & word->heeds;
    const char *verb = word->verb;
    if (flags & (FLAG_INCLUDE | FLAG_LENGTH))
        verb = flags & FLAG_INCLUDE ? "include" : "have length";

    Buffer sentence = {0};
    buffer_add_string(&sentence, chain->flags & FLAG_NOT ? "\"to not " : "\"to ");
    if (verb[0])
        buffer_printf(&sentence, "%s ", verb);
    for (size_t index = 0; index < COUNT_OF(flag_words); index++) {
        if (flags & flag_words[index].sets & ~(unsigned)(FLAG_INCLUDE | FLAG_LENGTH))
            buffer_printf(&sentence, "%s ", flag_words[index].spellings);
    }
    buffer_add(&sentence, word->word ? text_of(word->word) : spelling);
    buffer_add_byte(&sentence, '"');
    return keep_text(chain->translator, &sentence);
}

static bool is_literal(const JsNode *node) {
    if (node->kind == JS_ARRAY || node->kind == JS_OBJECT || node->kind == JS_PROPERTY) {
        for (const JsNode *part = node->first; part; part = part->next) {
            if (!is_literal(part))
                return false;
        }
        return true;
    }
    return node->kind == JS_STRING || node->kind == JS_NUMBER || node->kind == JS_CONSTANT;
}

// snag's assertions fail on any missing key in their arguments. That is right only where a missing key would
// reach the comparison, as it does along a plain path.
static bool is_plain_path(const JsNode *node) {
    if (node->kind == JS_CALL)
        return node->count == 1 && word_among(js_key(node->first), "json text");
    if (node->kind != JS_MEMBER)
        return node->kind == JS_NAME;
    bool has_plain_key = is_literal(node->last) || (node->last->variable && node->last->variable->is_counter);
    return !node->is_optional && has_plain_key && is_plain_path(node->first);
}

// The assertion of snag's that means the same, if there is one.
static const char *own_assertion(const Chain *chain, const Word *word, Text spelling,
                                 const JsNode *expected) {
    Text name = word->word ? text_of(word->word) : spelling;
    if (chain->flags & FLAG_NOT)
        return NULL;
    if (chain->words == response_words) {
        if (text_is(name, "success"))
            return "assert_ok";
        bool is_code = word->status || (expected && expected->kind == JS_NUMBER &&
                                        expected->text.length == 3 && expected->number >= 100);
        return text_is(name, "status") && is_code ? "assert_status" : NULL;
    }

    if (!chain->subject_node || !is_plain_path(chain->subject_node))
        return NULL;
    if (word_among(name, "true false"))
        return "assert_eq";
    bool is_deep = text_is(name, "deep equal") || (text_is(name, "equal") && (chain->flags & FLAG_DEEP));
    bool is_scalar = expected && expected->kind != JS_ARRAY && expected->kind != JS_OBJECT;
    return (is_deep || (text_is(name, "equal") && is_scalar)) && is_literal(expected) ? "assert_eq" : NULL;
}

// Each argument with ", " before it.
static const char *translate_arguments(Chain *chain, const Word *word, JsNode *first) {
    Translator *translator = chain->translator;
    if (word->most == MANY && first->next)
        return text_printf(translator, ", %s", translate_list(translator, first).text);

    bool names_class = first && first->kind == JS_NAME &&
                       word_among(first->text, "Array Object Date RegExp Error String Number Boolean");
    if (word_among(TEXT("instanceOf"), word->spellings))
        return names_class ? text_printf(translator, ", %s", string_literal(translator, first->text))
                           : refuse_node(translator, first).text;

    Buffer arguments = {0};
    JsNode *argument = first;
    for (int index = 0; argument && index < word->most; index++, argument = argument->next)
        buffer_printf(&arguments, ", %s", translate_value(translator, argument).text);
    return keep_text(translator, &arguments);
}

static bool has_more_assertions(const JsNode *node, const JsNode *end) {
    while (node != end) {
        node = node->parent;
        if (node->kind == JS_MEMBER && !word_among(js_key(node), fillers))
            return true;
    }
    return false;
}

static void name_subject(Chain *chain) {
    buffer_printf(&chain->statements, "let _subject = %s;\n", chain->subject);
    chain->subject = "_subject";
}

// `message` may be NULL.
static const char *with_message(Translator *translator, JsNode *message, const char *statements) {
    if (!message)
        return statements;
    return text_printf(translator, "chai::explain(%s, || %s);\n", translate_value(translator, message).text,
                       braced(translator, statements));
}

static void add_assertion(Chain *chain, const Word *word, const JsNode *member, const JsNode *end) {
    Translator *translator = chain->translator;
    Text spelling = js_key(member);
    const JsNode *last = word->least == BARE ? member : member->parent;
    JsNode *first = word->least == BARE ? NULL : member->next;
    int count = word->least == BARE ? 0 : (int)(last->count < MANY ? last->count - 1 : MANY - 1);
    bool has_options = count > word->most && word_among(spelling, "jsonSchema throw throws Throw");
    if (count < word->least || has_options) {
        refuse(translator, "`%.*s` with %d arguments", TEXT_ARGUMENTS(spelling), count);
        return;
    }

    bool goes_on = has_more_assertions(last, end);
    if (goes_on && chain->count == 0 && chain->subject_node && !is_pure(chain->subject_node))
        name_subject(chain);
    chain->count++;

    const char *arguments = word->status ? text_printf(translator, ", %d", word->status)
                                         : translate_arguments(chain, word, first);
    const char *own = own_assertion(chain, word, spelling, first);
    if (own && word_among(spelling, "true false"))
        arguments = text_printf(translator, ", %.*s", TEXT_ARGUMENTS(spelling));
    const char *statement = own ? text_printf(translator, "%s(%s%s);\n", own, chain->subject, arguments)
                                : text_printf(translator, "%s::expect(%s, %s%s);\n",
                                              chain->words == response_words ? "pm" : "chai", chain->subject,
                                              sentence_of(chain, word, spelling), arguments);
    bool has_message = count > word->most && word->least != BARE;
    JsNode *message = has_message ? js_child(last, (size_t)word->most + 1) : NULL;
    buffer_add_string(&chain->statements, with_message(translator, message, statement));

    if (word_among(spelling, "include includes contain contains"))
        chain->flags |= FLAG_INCLUDE;
    else if (word_among(spelling, "length lengthOf"))
        chain->flags |= FLAG_LENGTH;
    else if (goes_on && word_among(spelling, "throw throws Throw"))
        refuse(translator, "an assertion on what was thrown");
    else if (goes_on && text_is(spelling, "property") && chain->words == response_words)
        refuse(translator, "an assertion on a property of the response");

    // What follows `property` is about the property.
    if (goes_on && word->word && strcmp(word->word, "property") == 0) {
        const char *key = translate_value(translator, first).text;
        chain->subject = text_printf(translator,
                                     chain->flags & FLAG_NESTED ? "js::follow(%s, js::path(%s)).get(0)"
                                                                : "js::get(%s, %s)",
                                     chain->subject, key);
        chain->subject_node = NULL;
    }
}

static void read_word(Chain *chain, const JsNode *member, const JsNode *end) {
    Text spelling = js_key(member);
    if (!is_called(member)) {
        if (spelling.length > 0 && word_among(spelling, fillers))
            return;
        for (size_t index = 0; index < COUNT_OF(flag_words); index++) {
            if (word_among(spelling, flag_words[index].spellings)) {
                chain->flags = (chain->flags | flag_words[index].sets) & ~flag_words[index].clears;
                return;
            }
        }
    }

    const Word *word = find_word(chain->words, spelling, is_called(member));
    // `.to.be.string` names an assertion and never calls it, so it passes.
    bool is_idle = member == end && find_word(chain->words, spelling, true);
    if (word)
        add_assertion(chain, word, member, end);
    else if (!is_idle)
        refuse(chain->translator, "the assertion `%.*s%s`", TEXT_ARGUMENTS(spelling),
               is_called(member) ? "()" : "");
}

static bool expects_absence(const JsNode *start, const JsNode *end) {
    bool expects = false;
    for (const JsNode *node = start; node != end;) {
        node = node->parent;
        // These fail on `undefined` even under `not`.
        if (word_among(js_key(node), "empty property length lengthOf above below"))
            return false;
        expects |= word_among(js_key(node), "not undefined") ||
                   (node->kind == JS_CALL && js_is(node->last, JS_NAME, "undefined"));
    }
    return expects;
}

static void find_subject(Chain *chain, JsNode *start, const JsNode *end) {
    Translator *translator = chain->translator;
    JsNode *subject = start->kind == JS_CALL ? start->first->next : start;
    Reference reference = subject ? reference_of(translator, subject) : (Reference){0};
    if (reference.path && strcmp(reference.path, "@response") == 0) {
        chain->words = response_words;
        chain->subject = translate_row(translator, &(LibraryRow){.code = "$0"}, reference, NULL).text;
    } else if (subject) {
        // `throw` catches what a function throws.
        bool was_tried = translator->around.is_tried;
        translator->around.is_tried |= subject->kind == JS_FUNCTION;
        Code code = expects_absence(start, end) ? translate_probe(translator, subject)
                                                : translate_value(translator, subject);
        translator->around.is_tried = was_tried;
        // In `pm.expect(pm.response.to.be.ok);` the subject is all that is checked.
        if (code.type >= TYPE_SET && start != end)
            refuse(translator, "an assertion on a set, or on an object of Postman's");
        chain->subject_node = subject;
        chain->subject = code.text;
    }
}

const char *translate_assertion(Translator *translator, JsNode *node) {
    JsNode *start = find_start(translator, node);
    if (!start)
        return NULL;

    Chain chain = {translator, .words = value_words, .subject = "()"};
    find_subject(&chain, start, node);
    for (const JsNode *link = start; link != node;) {
        link = link->parent;
        if (link->kind == JS_MEMBER)
            read_word(&chain, link, node);
        else if (link->first == start || link->first->kind != JS_MEMBER)
            refuse(translator, "a call of an assertion");
    }
    // `pm.expect(a === b);` asserts nothing.
    if (chain.count == 0)
        buffer_printf(&chain.statements, "let _unchecked = %s;\n", chain.subject);

    const char *statements = keep_text(translator, &chain.statements);
    return with_message(translator, start->kind == JS_CALL ? js_child(start, 2) : NULL, statements);
}
