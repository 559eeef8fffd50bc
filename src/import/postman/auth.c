// A request's authorization, which it may inherit from its folders and its collection.
#include "import/postman/sending.h"

// In format 2.1 the parameters are a list of keys and values, and in 2.0 an object.
static Text parameter(Sending *sending, const Data *parameters, const char *name) {
    DataList entries =
        parameters && parameters->type == DATA_ARRAY ? data_as_list(parameters) : (DataList){0};
    for (size_t index = 0; index < entries.count; index++) {
        if (text_is(field_text(sending->import, &entries.items[index], "key"), name))
            return field_text(sending->import, &entries.items[index], "value");
    }
    return field_text(sending->import, parameters, name);
}

static const char *plain(Sending *sending, const Data *parameters, const char *name) {
    return sending_text(sending, parameter(sending, parameters, name));
}

static Template hidden(Sending *sending, Text hint, Text value) {
    return hide_credential(sending->import, hint, sending_template(sending, value));
}

static const char *secret(Sending *sending, const Data *parameters, const char *name) {
    return sending_code(sending, hidden(sending, text_of(name), parameter(sending, parameters, name)));
}

static const char *password(Sending *sending, const Data *parameters) {
    return sending_code(sending,
                        hidden(sending, TEXT("auth password"), parameter(sending, parameters, "password")));
}

static void add_to_query(Sending *sending, Text name, Text value) {
    buffer_add_query_text(&sending->query, name, true);
    buffer_add_byte(&sending->query, '=');

    Buffer escaped = {0};
    buffer_add_query_text(&escaped, value, false);
    sending->query_value = hidden(sending, name, buffer_text(&escaped));
    sending->query.failed |= escaped.failed;
    buffer_free(&escaped);
}

static void add_bearer(Sending *sending, const Data *parameters) {
    if (parameter(sending, parameters, "token").length == 0)
        return;
    sending->replaced_header = TEXT("authorization");
    Template token = hidden(sending, TEXT("token"), parameter(sending, parameters, "token"));
    script_line(&sending->chain, ".header(\"Authorization\", pm::bearer(%s))",
                sending_unfilled(sending, token));
}

static void add_basic(Sending *sending, const Data *parameters) {
    sending->replaced_header = TEXT("authorization");
    script_line(&sending->chain, ".header(\"Authorization\", basic(%s, %s))",
                plain(sending, parameters, "username"), password(sending, parameters));
}

static void add_api_key(Sending *sending, const Data *parameters) {
    Text name = parameter(sending, parameters, "key"), value = parameter(sending, parameters, "value");
    if (name.length == 0)
        return;
    if (text_is(parameter(sending, parameters, "in"), "query")) {
        add_to_query(sending, name, value);
        return;
    }
    sending->replaced_header = name;
    script_line(&sending->chain, ".header(%s, secret(%s))", sending_text(sending, name),
                sending_code(sending, hidden(sending, TEXT("api key"), value)));
}

// Newman fetches no token; it sends the one that the collection holds.
static void add_oauth2(Sending *sending, const Data *parameters) {
    Text token = parameter(sending, parameters, "accessToken"),
         prefix = text_trim(parameter(sending, parameters, "headerPrefix"));
    if (token.length == 0)
        return;
    if (text_is(parameter(sending, parameters, "addTokenTo"), "queryParams")) {
        add_to_query(sending, TEXT("access_token"), token);
        return;
    }
    sending->replaced_header = TEXT("authorization");
    const char *code = secret(sending, parameters, "accessToken");
    if (prefix.length == 0 || text_is(prefix, "Bearer"))
        script_line(&sending->chain, ".bearer(%s)", code);
    else
        script_line(&sending->chain, ".header(\"Authorization\", %s + \" \" + %s)",
                    sending_text(sending, prefix), code);
}

static void add_digest(Sending *sending, const Data *parameters) {
    buffer_printf(&sending->settings, ", digest: #{ user: %s, password: %s }",
                  plain(sending, parameters, "username"), password(sending, parameters));
}

static const char *plain_or(Sending *sending, const Data *parameters, const char *name,
                            const char *fallback) {
    return parameter(sending, parameters, name).length > 0 ? plain(sending, parameters, name) : fallback;
}

static void add_aws(Sending *sending, const Data *parameters) {
    buffer_printf(&sending->settings, ", aws_sigv4: #{ region: %s, service: %s",
                  plain_or(sending, parameters, "region", "\"us-east-1\""),
                  plain_or(sending, parameters, "service", "\"execute-api\""));
    buffer_printf(&sending->settings, ", key: %s", secret(sending, parameters, "accessKey"));
    buffer_printf(&sending->settings, ", secret: %s", secret(sending, parameters, "secretKey"));
    if (parameter(sending, parameters, "sessionToken").length > 0)
        buffer_printf(&sending->settings, ", token: %s", secret(sending, parameters, "sessionToken"));
    buffer_add_string(&sending->settings, " }");
}

void add_auth(Sending *sending) {
    static const struct {
        const char *type;
        void (*add)(Sending *, const Data *);
    } kinds[] = {{"bearer", add_bearer}, {"basic", add_basic},   {"apikey", add_api_key},
                 {"oauth2", add_oauth2}, {"digest", add_digest}, {"awsv4", add_aws}};

    const Data *auth = data_get(sending->request, "auth");
    Text type = field_text(sending->import, auth, "type");
    for (const Level *level = sending->level->outer; level && (type.length == 0 || text_is(type, "inherit"));
         level = level->outer) {
        auth = data_get(level->item, "auth");
        type = field_text(sending->import, auth, "type");
    }
    if (type.length == 0 || word_among(type, "noauth inherit"))
        return;

    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        if (text_is(type, kinds[index].type)) {
            kinds[index].add(sending, data_member(auth, type));
            return;
        }
    }
    sending->refusal =
        arena_printf(&sending->import->arena, "authorization of the type `%.*s`", TEXT_ARGUMENTS(type));
}
