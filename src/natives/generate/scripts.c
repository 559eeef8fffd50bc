// The script and the curl line that repeat a finding. Neither holds the suite's login, which a script gets
// from the suite's hooks. Like all of a test's message they are masked when they are shown.
#include "data/json_writer.h"
#include "natives/generate/campaign.h"
#include "wire/curl_command.h"

// Followed by one letter for the thing's index. No style escapes it.
#define STAND_IN "SNAGID5f0c"

Data stand_in_for_thing(Arena *arena, size_t index, const Data *id) {
    char letter = (char)(index < 26 ? 'a' + index : 'A' + (index - 26));
    // A big integer is written as its text, without quotes.
    return (Data){id->type == DATA_STRING ? DATA_STRING : DATA_BIG_INTEGER,
                  .text = ARENA_JOIN(arena, TEXT(STAND_IN), (Text){&letter, 1})};
}

// In backticks, JSON needs no second layer of escapes, which would also hide a secret from masking.
static void add_template(Buffer *out, Text text) {
    buffer_add_byte(out, '`');
    for (size_t offset = 0; offset < text.length; offset++) {
        Text rest = text_slice(text, offset, text.length);
        unsigned char byte = (unsigned char)rest.bytes[0];
        bool precedes_insertion = rest.length > 1 && (rest.bytes[1] == '$' || rest.bytes[1] == '`' ||
                                                      (unsigned char)rest.bytes[1] < ' ');
        if (byte == 'S' && text_starts_with(rest, TEXT(STAND_IN)) && rest.length > strlen(STAND_IN)) {
            offset += strlen(STAND_IN);
            char letter = text.bytes[offset];
            buffer_printf(out, "${id%d}", 1 + (letter >= 'a' ? letter - 'a' : letter - 'A' + 26));
        } else if (byte < ' ' || byte == 0x7f || byte == '`' || text_starts_with(rest, TEXT("${")) ||
                   (byte == '\\' && precedes_insertion)) {
            buffer_printf(out, "${\"\\x%02x\"}", byte);
        } else {
            buffer_add_byte(out, (char)byte);
        }
    }
    buffer_add_byte(out, '`');
}

static void add_pairs(Buffer *out, const char *method, Headers pairs) {
    for (size_t index = 0; index < pairs.count; index++) {
        buffer_printf(out, ".%s(", method);
        json_write_text(&(JsonWriter){.out = out}, pairs.items[index].name);
        buffer_add_string(out, ", ");
        if (pairs.items[index].value.bytes)
            add_template(out, pairs.items[index].value);
        else
            buffer_add_string(out, "()");
        buffer_add_byte(out, ')');
    }
}

// As a script would write it: after `base_url`, if it is below that.
static Text script_url(const Campaign *campaign, Arena *arena, const WireRequest *wire) {
    Text start = campaign->base_path;
    Text own = campaign->service.path;
    own.length -= text_ends_with(own, TEXT("/"));
    if (!campaign->session->contract->origin && text_starts_with(start, own))
        start = text_slice(start, own.length, start.length);
    else
        start = ARENA_JOIN(arena, campaign->service.secure ? TEXT("https://") : TEXT("http://"),
                           campaign->service.authority, start);
    return ARENA_JOIN(arena, start, wire->path, wire->query.length ? TEXT("?") : TEXT(""), wire->query);
}

static void add_request(Campaign *campaign, Arena *arena, const Operation *operation,
                        const WireRequest *wire) {
    Buffer *out = &campaign->transcript;
    static const char *const builders[] = {"get", "post", "put", "patch", "delete", "head", "options"};
    const char *builder = NULL;
    for (size_t index = 0; index < COUNT_OF(builders); index++)
        if (text_equals_ignoring_case(operation->method, text_of(builders[index])))
            builder = builders[index];
    buffer_printf(out, "%s(", builder ? builder : "request");
    if (!builder) {
        add_template(out, operation->method);
        buffer_add_string(out, ", ");
    }
    add_template(out, script_url(campaign, arena, wire));
    buffer_add_byte(out, ')');

    add_pairs(out, "header", wire->headers);
    add_pairs(out, "cookie", wire->cookies);
    if (wire->body.bytes) {
        buffer_add_string(out, ".body(");
        add_template(out, wire->body);
        buffer_add_byte(out, ')');
    }
}

// The draft, with a stand-in wherever it has a known id.
static Data with_stand_ins(Arena *arena, Data draft, const KnownIds *ids) {
    for (size_t index = 0; index < ids->stand_ins.table.count; index++) {
        const DataMember *stand_in = &ids->stand_ins.table.members[index];
        Place body = {.key = DRAFT_BODY};
        Place place = {.key = stand_in->key};
        if (text_starts_with(stand_in->key, DRAFT_BODY))
            place = (Place){&body, text_slice(stand_in->key, 1, SIZE_MAX)};
        if (trees_are_equal(tree_at(&draft, &place), data_member(&ids->known, stand_in->key)))
            draft = tree_with(arena, draft, &place, &stand_in->value);
    }
    return draft;
}

void transcript_add_request(Campaign *campaign, Attempt *attempt, const KnownIds *ids, Headers overrides) {
    const Target *target = &attempt->callee->target;
    WireRequest wire = attempt->wire;
    Data draft = with_stand_ins(&attempt->arena, attempt->draft, ids);
    if (ids->stand_ins.table.count > 0 && !wire_write(&attempt->arena, target, &draft, &wire))
        wire = attempt->wire;

    Buffer *out = &campaign->transcript;
    buffer_add_string(out, out->length == 0 ? "let r = " : "r = ");
    add_request(campaign, &attempt->arena, target->operation, &wire);
    add_pairs(out, "header", overrides);
    if (attempt->drops_signing)
        buffer_add_string(out, ".config(#{ digest: (), aws_sigv4: () })");
    if (attempt->status / 100 == 3)
        buffer_add_string(out, ".config(#{ follow_redirects: false })");
    buffer_add_string(out, ".send();\n");
}

static void add_teardown(Campaign *campaign, const Thing *thing) {
    Attempt attempt = {campaign_callee(campaign, thing->kind->remover), {DATA_TABLE}, .thing = thing};
    if (!attempt.callee)
        return;
    KnownIds ids = things_ids(campaign, &attempt);
    Data draft = with_stand_ins(&attempt.arena, ids.known, &ids);
    WireRequest wire;
    if (wire_write(&attempt.arena, &attempt.callee->target, &draft, &wire)) {
        buffer_add_string(&campaign->transcript, "on_teardown(|| ");
        add_request(campaign, &attempt.arena, thing->kind->remover, &wire);
        buffer_add_string(&campaign->transcript, ".config(#{ openapi: false }).send());\n");
    }
    attempt_free(&attempt);
}

void transcript_add_thing(Campaign *campaign, Text pointer) {
    const Thing *thing = &campaign->things[campaign->thing_count - 1];
    Buffer *out = &campaign->transcript;
    if (thing->has_variable) {
        buffer_printf(out, "let id%zu = r.%s", campaign->thing_count,
                      pointer.length ? "json()" : "header(\"location\").split(\"/\")[-1]");
        Text rest = text_slice(pointer, 1, pointer.length);
        for (Text key; pointer.length > 0 && text_split(&rest, '/', &key);) {
            buffer_add_byte(out, '[');
            json_write_text(&(JsonWriter){.out = out}, key);
            buffer_add_byte(out, ']');
        }
        buffer_add_string(out, ";\n");
    }
    if (thing->is_own)
        add_teardown(campaign, thing);
}

static void add_curl_line(Buffer *out, const Campaign *campaign, Arena *arena, const Attempt *attempt) {
    const WireRequest *wire = &attempt->wire;
    const Url *service = &campaign->service;
    Exchange exchange = {
        .method = attempt->callee->target.operation->method,
        .url = ARENA_JOIN(arena, service->secure ? TEXT("https://") : TEXT("http://"), service->authority,
                          campaign->base_path, wire->path, wire->query.length ? TEXT("?") : TEXT(""),
                          wire->query),
        .request = {{ARENA_NEW(arena, Header, wire->headers.count + wire->cookies.count + 1)},
                    wire->body,
                    wire->body.length},
    };
    Headers *headers = &exchange.request.headers;
    for (size_t index = 0; headers->items && index < wire->headers.count; index++)
        headers->items[headers->count++] = wire->headers.items[index];
    for (size_t index = 0; headers->items && index < wire->cookies.count; index++) {
        Header cookie = wire->cookies.items[index];
        headers->items[headers->count++] =
            (Header){TEXT("cookie"), ARENA_JOIN(arena, cookie.name, TEXT("="), cookie.value)};
    }
    if (!arena->failed)
        buffer_add_curl_command(out, &exchange, wire->body.length);
}

static const char *assertion_against(FindingKind kind) {
    switch (kind) {
    case FINDING_AUTH:
    case FINDING_DELETED:
    case FINDING_REQUEST:
        return "assert(r.status >= 300, `expected a refusal, got ${r.status}`);";
    case FINDING_LOST:
        return "assert_status(r, 200);";
    default:
        // A response that does not fit fails the script by the suite's `openapi`.
        return "assert(r.status < 500, `the service answered ${r.status}`);";
    }
}

Text repetition_of(Campaign *campaign, Arena *arena, const Attempt *attempt, FindingKind kind) {
    Buffer out = {0};
    buffer_add_string(&out, "\n  the request, less the suite's own headers: ");
    add_curl_line(&out, campaign, arena, attempt);

    buffer_add_string(&out, "\n  to keep it as a test:");
    Text rest = buffer_text(&campaign->transcript);
    for (Text line; text_split(&rest, '\n', &line);) {
        buffer_add_string(&out, "\n    ");
        buffer_add(&out, line);
    }
    buffer_add_string(&out, assertion_against(kind));
    return arena_take_text(arena, &out);
}
