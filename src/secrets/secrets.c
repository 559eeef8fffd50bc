#include "secrets/secrets.h"

#include "base/arena.h"
#include "base/table.h"
#include "secrets/escapes.h"
#include "secrets/names.h"
#include "secrets/shapes.h"
#include "secrets/spellings.h"
#include "secrets/words.h"

enum {
    ESCAPE_GROWTH = 12, // the most bytes that layers of escapes make of one
    // A list may hold a token in each of a million records. Past this many, a value is searched for as it is
    // and under escapes, which takes a tenth of the memory of all its spellings.
    FULLY_SPELT_VALUES = 10000,
    BYTES_PER_VALUE = 256, // in the tables, beside its own
};

struct Secrets {
    SecretsOptions options;
    Arena arena;       // owns the text of the values and words
    Table known;       // the values, so that adding one again costs a look-up
    LIST(Text) values; // in the order in which they came
    size_t spelt;      // how many of those have their needles
    Needles needles;
    Words words;
    size_t longest; // of the values
    size_t size;
    Secrets *witness; // borrowed; or NULL
};

Secrets *secrets_create(const SecretsOptions *options) {
    Secrets *secrets = calloc(1, sizeof *secrets);
    if (secrets)
        secrets->options = *options;
    return secrets;
}

void secrets_destroy(Secrets *secrets) {
    if (!secrets)
        return;
    arena_free(&secrets->arena);
    table_free(&secrets->known);
    LIST_FREE(&secrets->values);
    needles_free(&secrets->needles);
    words_free(&secrets->words);
    free(secrets);
}

static bool is_known(const Secrets *secrets, Text value) {
    for (; secrets; secrets = secrets->options.inherited)
        if (table_get(&secrets->known, value))
            return true;
    return false;
}

static bool add_value(Secrets *secrets, Text value) {
    if (secrets->witness && !add_value(secrets->witness, value))
        return false;
    if (!is_long_enough_to_find(value) || is_known(secrets, value))
        return true;
    Text copy = arena_text(&secrets->arena, value);
    if (!copy.bytes || !LIST_PUSH(&secrets->values, copy) || !table_put(&secrets->known, copy, secrets))
        return false;

    secrets->size += value.length + BYTES_PER_VALUE;
    if (value.length > secrets->longest)
        secrets->longest = value.length;
    return !secrets->options.recent || recent_secrets_add(secrets->options.recent, value);
}

// A value past the limit is added in pieces. The last one overlaps, so that it cannot be too short to find.
bool secrets_add(Secrets *secrets, Text value) {
    for (; value.length > SECRET_SIZE_LIMIT; value = text_slice(value, SECRET_SIZE_LIMIT / 2, value.length))
        if (!add_value(secrets, text_slice(value, 0, SECRET_SIZE_LIMIT)))
            return false;
    return add_value(secrets, value);
}

static bool add_value_or_word(Secrets *secrets, Text name, Text value) {
    if (!is_word(value))
        return secrets_add(secrets, value);
    if (secrets->witness && !add_value_or_word(secrets->witness, name, value))
        return false;

    size_t count_before = secrets->words.table.count;
    bool added = words_add(&secrets->words, &secrets->arena, name, value) != NULL;
    secrets->size += (secrets->words.table.count - count_before) * BYTES_PER_VALUE;
    return added;
}

// A script may have made Basic credentials itself, and a service may quote the password or the key in them.
static bool add_basic_login(Secrets *secrets, Text credentials) {
    Buffer login = {0};
    Text password = basic_password(credentials, &login);
    bool added = !login.failed;
    if (added && password.bytes) {
        Text user = text_slice(buffer_text(&login), 0, login.length - password.length - 1);
        added = secrets_add_inferred(secrets, TEXT("password"), password) &&
                (!user_is_key(user, password) || secrets_add_inferred(secrets, TEXT("api_key"), user));
    }
    buffer_free(&login);
    return added;
}

// As in `Token token="x", nonce="y"`. A parameter that stands alone is the credential, whatever its name.
static bool add_parameters(Secrets *secrets, Text credentials) {
    bool is_alone = !text_has_byte(credentials, ',');
    for (Text parameter; text_split(&credentials, ',', &parameter);) {
        size_t equals = text_find(parameter, TEXT("="));
        if (equals == TEXT_NOT_FOUND)
            continue;
        Text name = text_trim(text_slice(parameter, 0, equals));
        Text value = text_trim(text_slice(parameter, equals + 1, parameter.length));
        if (value.length >= 2 && value.bytes[0] == '"' && text_ends_with(value, TEXT("\"")))
            value = text_slice(value, 1, value.length - 1);

        // Base64 ends in `=`.
        bool has_value = value.length > 0 && value.bytes[0] != '=';
        if (has_value && (is_alone || name_is_sensitive(name, NAME_OF_SETTING)) &&
            !secrets_exempt_value(secrets, value) && !add_value_or_word(secrets, name, value))
            return false;
    }
    return true;
}

bool secrets_add_inferred(Secrets *secrets, Text name, Text value) {
    bool is_authorization = header_is_authorization(name);
    bool has_scheme = is_authorization || text_starts_with(value, TEXT("Bearer "));
    Text credentials = has_scheme ? authorization_credentials(value) : value;
    // A scheme with nothing after it is an ordinary word.
    if (credentials.length == 0 || is_token_of_text(name, value) || secrets_exempt_name(secrets, name) ||
        secrets_exempt_value(secrets, value) || secrets_exempt_value(secrets, credentials))
        return true;
    if (credentials.length < value.length && !secrets_add(secrets, value))
        return false;
    if (is_authorization && text_starts_with(value, TEXT("Basic ")) && !add_basic_login(secrets, credentials))
        return false;
    if (is_authorization && text_has_byte(credentials, '=') && !add_parameters(secrets, credentials))
        return false;
    return add_value_or_word(secrets, name, credentials);
}

static bool knows_word(const Secrets *secrets, Text text) {
    for (; secrets; secrets = secrets->options.inherited)
        if (table_get(&secrets->words.table, text))
            return true;
    return false;
}

bool secrets_add_quoted(Secrets *secrets, Text value) {
    if (!knows_word(secrets, value))
        return true;
    Word *word = words_add(&secrets->words, &secrets->arena, TEXT(""), value);
    if (word)
        word->is_asserted_on = true;
    return word != NULL;
}

bool secrets_add_fragment(Secrets *secrets, Text fragment) {
    return needles_add(&secrets->needles, fragment);
}

Secrets *secrets_set_witness(Secrets *secrets, Secrets *witness) {
    Secrets *earlier = secrets->witness;
    secrets->witness = witness;
    return earlier;
}

bool secrets_add_all(Secrets *secrets, const Secrets *other) {
    for (size_t index = 0; index < other->values.count; index++)
        if (!add_value(secrets, other->values.items[index]))
            return false;
    for (size_t index = 0; index < other->words.table.capacity; index++) {
        TableEntry entry = other->words.table.entries[index];
        const Word *word = entry.value;
        if (word && !add_value_or_word(secrets, word->name, entry.key))
            return false;
    }
    return true;
}

bool secrets_seal(Secrets *secrets) {
    for (; secrets->spelt < secrets->values.count; secrets->spelt++) {
        Text value = secrets->values.items[secrets->spelt];
        bool is_spelt = secrets->spelt < FULLY_SPELT_VALUES ? needles_add_spellings(&secrets->needles, value)
                                                            : needles_add(&secrets->needles, value);
        if (!is_spelt)
            return false;
    }
    return true;
}

static void find_needles(const void *context, Text text, Spans *found) {
    for (const Secrets *secrets = context; secrets; secrets = secrets->options.inherited)
        needles_find(&secrets->needles, text, found);
}

void secrets_find(Secrets *secrets, Text text, bool in_prose, Spans *found) {
    found->failed |= !secrets_seal(secrets);
    bool has_needles = false;
    for (const Secrets *level = secrets; level; level = level->options.inherited) {
        has_needles |= level->needles.count > 0;
        words_find(&level->words, text, in_prose, found);
    }
    if (has_needles)
        search_under_escapes_and_in_blobs(text, find_needles, secrets, found);
}

bool secrets_add_found(Secrets *secrets, Secrets *known, Text text) {
    if (knows_word(known, text) && !add_value_or_word(secrets, TEXT(""), text))
        return false;

    Spans found = {.failed = !secrets_seal(known)};
    search_under_escapes_and_in_blobs(text, find_needles, known, &found);
    bool added = !found.failed;
    for (size_t index = 0; added && index < found.list.count; index++)
        added = secrets_add(secrets,
                            text_slice(text, found.list.items[index].start, found.list.items[index].end));
    spans_free(&found);
    return added;
}

size_t secrets_word_at(const Secrets *secrets, Text text) {
    for (size_t length = text.length < LONGEST_WORD ? text.length : LONGEST_WORD; length > 0; length--)
        if (knows_word(secrets, text_slice(text, 0, length)))
            return length;
    return 0;
}

size_t secrets_reach(const Secrets *secrets) {
    size_t longest = 0;
    for (; secrets; secrets = secrets->options.inherited)
        if (secrets->longest > longest)
            longest = secrets->longest;
    return ESCAPE_GROWTH * longest;
}

size_t secrets_size(const Secrets *secrets) {
    return secrets->size;
}

bool secrets_are_shown(const Secrets *secrets) {
    return secrets->options.show;
}

bool secrets_exempt_name(const Secrets *secrets, Text name) {
    for (size_t index = 0; index < secrets->options.not_secret_count; index++)
        if (text_equals_ignoring_case(name, text_of(secrets->options.not_secret[index])))
            return true;
    return false;
}

bool secrets_exempt_value(const Secrets *secrets, Text value) {
    for (size_t index = 0; index < secrets->options.not_secret_count; index++)
        if (text_is(value, secrets->options.not_secret[index]))
            return true;
    return false;
}
