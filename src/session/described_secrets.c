#include "session/described_secrets.h"

#include "secrets/names.h"
#include "secrets/stems.h"

static bool learn_escaped(Secrets *secrets, Text name, Text written) {
    Buffer value = {0};
    buffer_add_url_unescaped(&value, written);
    bool learnt = !value.failed && secrets_add_inferred(secrets, name, buffer_text(&value));
    buffer_free(&value);
    return learnt;
}

static bool learn_api_key(Secrets *secrets, Text name, const Exchange *exchange) {
    const Header *header = headers_find(exchange->request.headers, name);
    if (header && !secrets_add_inferred(secrets, name, header->value))
        return false;
    Text query = exchange->url_parts ? exchange->url_parts->query : (Text){0};
    for (Text pair; text_split(&query, '&', &pair);) {
        Header field = header_split(pair, '=');
        if (text_equals(field.name, name) && !learn_escaped(secrets, name, field.value))
            return false;
    }
    return true;
}

bool secrets_learn_api_keys(Secrets *secrets, const Description *description, const Exchange *exchange) {
    for (size_t index = 0; index < description->api_key_names.count; index++)
        if (!learn_api_key(secrets, description->api_key_names.items[index], exchange))
            return false;
    return true;
}

// A `{token_id}` tells which token is meant, and is needed to read the failure.
bool secrets_learn_path(Secrets *secrets, Text template, Text path) {
    if (!text_has_sensitive_stem(template))
        return true;
    for (Text described, sent; text_split(&template, '/', &described) && text_split(&path, '/', &sent);) {
        if (!text_starts_with(described, TEXT("{")) || !text_ends_with(described, TEXT("}")))
            continue;
        Text name = text_slice(described, 1, described.length - 1);
        bool is_id = name.length > 2 &&
                     text_equals_ignoring_case(text_slice(name, name.length - 2, name.length), TEXT("id"));
        if (!is_id && name_is_sensitive(name, NAME_OF_MEMBER) && !learn_escaped(secrets, name, sent))
            return false;
    }
    return true;
}
