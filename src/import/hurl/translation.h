// Writes the script for a parsed Hurl file.
//
// An entry becomes a request and then a statement for each capture and assert. Most are patterns from
// words.c. Where a built-in is more lenient than Hurl, as `${()}` is "" and not "null", the script calls the
// module in hurl.snag instead.
//
// Hurl tells "no value" from null. So a query that may find nothing has two forms: its value, which throws if
// there is none, and an array of what it found, for `exists` and for `not`, which holds when there is
// nothing.
//
// A function here that meets what it cannot translate calls hurl_refuse and goes on with any code at all. The
// statement that was being made is then left out, and the script fails in its place.
#pragma once

#include "import/hurl/syntax.h"
#include "import/request.h"

typedef struct {
    const char *code;
    Sort sort;
    const char *found; // an array of what was found, if that may be nothing; else NULL
} Expression;

// A variable that the file itself has set so far.
typedef struct {
    Sort sort;
    bool is_predeclared; // above the block that is being written, so that it outlives that
} Local;

typedef struct {
    Import *import;
    const ImportInput *input;
    const HurlFile *file;
    Script script;
    Table locals; // by the name in the source

    const char *refusal; // why the current item cannot be translated, or NULL
    double waiting_ms;   // the most that its delays and retries can take

    // Of the current entry: the option of each role that counts, or NULL.
    const HurlItem *options[OPTION_ROLE_COUNT];
} Translation;

// values.c

void hurl_refuse(Translation *translation, const char *reason);
// If the item was refused, writes that, and returns true.
bool hurl_write_refusal(Translation *translation, const HurlItem *item);
// Fills in a pattern of words.h. An argument that it does not have may be NULL.
const char *hurl_code(Translation *translation, const char *pattern, const char *value, const char *first,
                      const char *second);
Expression hurl_variable(Translation *translation, Text name);
// The value as Hurl would put it into text.
const char *hurl_as_text(Translation *translation, Expression value);
// The template with an expression for each name.
Template hurl_text(Translation *translation, Template template);
// The same for a text or a JSON value.
Template hurl_body_text(Translation *translation, const HurlValue *value);
Expression hurl_value(Translation *translation, const HurlValue *value);
// Whether a value that is known to be of one sort may be of the other.
bool hurl_sort_suits(Sort actual, Sort wanted);

// regex.c

// The value as a regular expression for PCRE2.
const char *hurl_regex(Translation *translation, const HurlValue *value);

// queries.c

Expression hurl_query(Translation *translation, const HurlStep *query);

// predicates.c

void hurl_write_assert(Translation *translation, const HurlItem *item);
void hurl_write_expected_header(Translation *translation, const HurlItem *item);
void hurl_write_expected_body(Translation *translation, const HurlItem *item);

// requests.c

void hurl_write_request(Translation *translation, const HurlEntry *entry);

// options.c

void hurl_add_option(Translation *translation, RequestChain *chain, const HurlEntry *entry,
                     const HurlItem *item);
// By the scheme that the options choose.
void hurl_add_login(Translation *translation, RequestChain *chain, Template user, Template password);
// These two depend on the rest of the entry, so they come last.
void hurl_add_following(Translation *translation, RequestChain *chain, Text method);
void hurl_add_decompression(Translation *translation, RequestChain *chain, const HurlEntry *entry);
// Whether an option is there, and is not `false`.
bool hurl_option_is_on(const HurlItem *option);
// A duration in milliseconds. `milliseconds` is left alone if a variable gives it.
const char *hurl_duration(Translation *translation, const HurlItem *option, double *milliseconds);
