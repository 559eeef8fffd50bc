#include "secrets/names.h"

#include "secrets/stems.h"

#include <ctype.h>

// Each sensitive word needs a stem in stems.c.
// These count at the end of a longer word too, as in PGPASSWORD and JSESSIONID.
static const char *const sensitive_endings[] = {"password",  "passwd",    "passphrase", "secret",
                                                "token",     "apikey",    "privatekey", "accesskey",
                                                "secretkey", "sessionid", NULL};
static const char *const sensitive_words[] = {
    "pass", "pw",  "pwd",           "signature", "credential", "credentials", "jwt",
    "pat",  "otp", "authorization", "auth",      "secrets",    "passwords",   NULL};
static const char *const words_before_secret_key[] = {"api", "private", "access", "secret", NULL};
// `max_tokens` is a count.
static const char *const words_before_secret_tokens[] = {"access", "refresh", "api",   "bearer",  "csrf",
                                                         "device", "id",      "oauth", "session", NULL};
static const char *const prepositions[] = {"for", "of", "from", NULL};
static const char *const words_before_harmless_key[] = {"idempotency", "websocket", NULL};
// A variable's name is the author's own, and keys of data are as common there as credentials.
static const char *const words_before_data_key[] = {"sort",   "cache",  "primary", "foreign", "partition",
                                                    "public", "object", "routing", NULL};

static const char *const descriptive_words[] = {
    "age",    "alg",     "algorithm", "at",       "audience", "count",      "date",     "description",
    "email",  "enabled", "endpoint",  "error",    "errors",   "expiration", "expires",  "expiry",
    "field",  "file",    "format",    "host",     "in",       "index",      "issuer",   "kind",
    "label",  "len",     "length",    "lifetime", "limit",    "method",     "methods",  "mode",
    "name",   "path",    "policy",    "port",     "prefix",   "provider",   "rate",     "required",
    "scheme", "scope",   "scopes",    "size",     "sock",     "status",     "strength", "supported",
    "time",   "timeout", "timestamp", "ttl",      "type",     "types",      "uri",      "url",
    "usage",  "use",     "user",      "username", "version",  NULL};

static bool is_among(Text word, const char *const *list) {
    for (; *list; list++)
        if (word.length > 0 && (word.bytes[0] | ('a' - 'A')) == **list &&
            text_equals_ignoring_case(word, text_of(*list)))
            return true;
    return false;
}

static bool ends_in_one_of(Text word, const char *const *list) {
    for (; *list; list++) {
        Text ending = text_of(*list);
        if (word.length >= ending.length &&
            text_equals_ignoring_case(text_slice(word, word.length - ending.length, word.length), ending))
            return true;
    }
    return false;
}

// Whether a capital starts a word here: the T of accessToken, or the K of APIKey.
static bool is_hump(Text text, size_t offset) {
    const unsigned char *at = (const unsigned char *)text.bytes + offset;
    return isupper(at[0]) && (islower(at[-1]) || (offset + 1 < text.length && islower(at[1])));
}

// Takes the next run of letters off `rest`, or with `at_humps` only its first word. False if none is left.
static bool take_word(Text *rest, bool at_humps, Text *word) {
    size_t start = 0;
    while (start < rest->length && !isalpha((unsigned char)rest->bytes[start]))
        start++;
    if (start == rest->length)
        return false;
    size_t end = start + 1;
    while (end < rest->length && isalpha((unsigned char)rest->bytes[end]) &&
           !(at_humps && is_hump(*rest, end)))
        end++;
    *word = text_slice(*rest, start, end);
    *rest = text_slice(*rest, end, rest->length);
    return true;
}

// For the word `key`. `previous` is empty if it is the first word.
static bool key_is_secret(Text previous, bool is_last, NameKind kind) {
    if (is_among(previous, words_before_secret_key))
        return true;
    bool is_qualified = previous.length > 0;
    switch (kind) {
    case NAME_OF_QUERY_FIELD:
        return is_last && !is_qualified;
    case NAME_OF_HEADER:
        return is_last && is_qualified && !is_among(previous, words_before_harmless_key);
    case NAME_OF_VARIABLE:
        return is_last && is_qualified && !is_among(previous, words_before_harmless_key) &&
               !is_among(previous, words_before_data_key);
    default:
        return kind == NAME_OF_SETTING;
    }
}

static bool has_sensitive_word(Text name, bool at_humps, NameKind kind) {
    Text previous = TEXT("");
    for (Text word; take_word(&name, at_humps, &word); previous = word) {
        if (is_among(word, sensitive_words) || ends_in_one_of(word, sensitive_endings))
            return true;
        if (text_equals_ignoring_case(word, TEXT("key")) && key_is_secret(previous, name.length == 0, kind))
            return true;
        if (text_equals_ignoring_case(word, TEXT("keys")) && is_among(previous, words_before_secret_key))
            return true;
        if (text_equals_ignoring_case(word, TEXT("tokens")) &&
            (is_among(previous, words_before_secret_tokens) || (previous.length == 0 && name.length == 0)))
            return true;
        if (text_equals_ignoring_case(word, TEXT("id")) &&
            text_equals_ignoring_case(previous, TEXT("session")))
            return true;
    }
    return false;
}

bool name_is_descriptive(Text name) {
    Text last = TEXT("");
    while (take_word(&name, true, &last)) {
    }
    return is_among(last, descriptive_words);
}

// What `password_for_user` is a name of: the words before its preposition. Empty if it has none.
static Text head_of(Text name) {
    size_t end = 0;
    for (Text rest = name, word; take_word(&rest, true, &word); end = name.length - rest.length)
        if (is_among(word, prepositions))
            return text_slice(name, 0, end);
    return TEXT("");
}

bool is_token_of_text(Text name, Text value) {
    enum { LONGEST_PIECE = 15 };
    if (value.length > LONGEST_PIECE || !text_equals_ignoring_case(name, TEXT("tokens")))
        return false;
    bool has_letter = false;
    bool has_digit = false;
    for (size_t index = 0; index < value.length; index++) {
        has_letter |= isalpha((unsigned char)value.bytes[index]) != 0;
        has_digit |= isdigit((unsigned char)value.bytes[index]) != 0;
    }
    return !has_letter || !has_digit;
}

bool name_labels_pair(Text name) {
    return (name.length == strlen("name") && text_equals_ignoring_case(name, TEXT("name"))) ||
           (name.length == strlen("key") && text_equals_ignoring_case(name, TEXT("key")));
}

bool name_is_sensitive(Text name, NameKind kind) {
    if (!text_has_sensitive_stem(name))
        return false;
    if (kind == NAME_OF_QUERY_FIELD && text_equals_ignoring_case(name, TEXT("sig")))
        return true;
    // The shell's working directory.
    if (kind == NAME_OF_SETTING && text_is(name, "PWD"))
        return false;
    // A name in random case, such as `pAsSwOrD`, has humps that are no words.
    bool has_word = has_sensitive_word(name, true, kind) || has_sensitive_word(name, false, kind);
    return (has_word && !name_is_descriptive(name)) || name_is_sensitive(head_of(name), kind);
}

bool key_is_sensitive(Text key) {
    bool has_hyphen = key.length > 0 && memchr(key.bytes, '-', key.length);
    return name_is_sensitive(key, has_hyphen ? NAME_OF_HEADER : NAME_OF_MEMBER);
}

bool header_is_sensitive(Text name) {
    return name_is_sensitive(name, NAME_OF_HEADER);
}

bool header_is_authorization(Text name) {
    return text_equals_ignoring_case(name, TEXT("authorization")) ||
           text_equals_ignoring_case(name, TEXT("proxy-authorization"));
}

bool header_is_cookie(Text name) {
    return (name.length == strlen("cookie") && text_equals_ignoring_case(name, TEXT("cookie"))) ||
           (name.length == strlen("set-cookie") && text_equals_ignoring_case(name, TEXT("set-cookie")));
}

Text authorization_credentials(Text value) {
    size_t space = text_find(value, TEXT(" "));
    return space == TEXT_NOT_FOUND ? value : text_trim(text_slice(value, space, value.length));
}
