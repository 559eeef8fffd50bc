// Sending one draft, with the suite's login, with none, or with a wrong one.
#include "base/utf8.h"
#include "contract/generate/names.h"
#include "natives/generate/campaign.h"
#include "natives/http/request.h"
#include "natives/http/sending.h"
#include "secrets/names.h"
#include "wire/hop.h"

#define WRONG_CREDENTIAL TEXT("snag-wrong-credential")

static Call call_of(const Campaign *campaign) {
    Vm *vm = campaign->session->vm;
    return (Call){.vm = vm, .heap = vm_heap(vm)};
}

// No script is running, so nothing else would clear the heap's fault.
static void end_with_fault(Campaign *campaign) {
    Heap *heap = vm_heap(campaign->session->vm);
    heap->fault = FAULT_NONE;
    if (deadline_check(&heap->deadline) != STOP_NONE)
        campaign->end = GENERATED_STOPPED;
    else
        campaign_run_out_of_memory(campaign);
}

bool campaign_settings(Campaign *campaign, Arena *arena, HttpRequest *request, HttpSettings *settings) {
    Call call = call_of(campaign);
    request->settings = settings;
    if (!call_inherit_settings(&call, arena, request, settings)) {
        end_with_fault(campaign);
        return false;
    }
    settings->follow_redirects = false;
    return true;
}

// Logins

static bool is_login_header(const Campaign *campaign, Text name) {
    CredentialPlace place;
    for (size_t index = 0; description_credential(campaign->description, index, &place); index++)
        if (place.location == IN_HEADER && text_equals_ignoring_case(place.name, name))
            return true;
    bool is_for_route = text_equals_ignoring_case(name, TEXT("host")) ||
                        text_equals_ignoring_case(name, TEXT("proxy-authorization"));
    return !is_for_route && header_belongs_to_origin(name, header_is_sensitive);
}

// It names no real user, so that it can lock nobody out.
static Text wrong_header_value(Arena *arena, Header right) {
    Header scheme = header_split(right.value, ' ');
    if (text_equals_ignoring_case(scheme.name, TEXT("basic")))
        return TEXT("Basic c25hZy1ub2JvZHk6c25hZy13cm9uZw==");
    bool has_scheme = scheme.value.bytes && header_is(&right, TEXT("authorization"));
    return has_scheme ? ARENA_JOIN(arena, scheme.name, TEXT(" "), WRONG_CREDENTIAL) : WRONG_CREDENTIAL;
}

// The headers that take away or spoil the suite's login.
static Headers override_login(const Campaign *campaign, Attempt *attempt, HttpSettings *settings) {
    Headers overrides = {ARENA_NEW(&attempt->arena, Header, settings->headers.count + 1), 0};
    if (attempt->login == LOGIN_OF_SUITE || !overrides.items)
        return overrides;
    attempt->drops_signing = settings->digest.user || settings->aws_sigv4.key;
    settings->digest = (DigestLogin){0};
    settings->aws_sigv4 = (AwsLogin){0};
    overrides.items[overrides.count++] = (Header){TEXT("cookie")};

    for (size_t index = 0; index < settings->headers.count; index++) {
        Header header = settings->headers.items[index];
        if (!header.value.bytes || header_is(&header, TEXT("cookie")) ||
            !is_login_header(campaign, header.name))
            continue;
        Text value = attempt->login == LOGIN_WRONG ? wrong_header_value(&attempt->arena, header) : (Text){0};
        overrides.items[overrides.count++] = (Header){header.name, value};
    }
    return overrides;
}

static bool has_cookie(const Campaign *campaign, const HttpSettings *settings, Text name) {
    HttpClient *client = session_client(campaign->session);
    const Jar *jar = client ? http_client_jar(client) : NULL;
    Header cookie;
    for (size_t cursor = 0; jar && jar_next(jar, &campaign->service, &cursor, &cookie);)
        if (text_equals(cookie.name, name))
            return true;
    const Header *written = headers_find(settings->headers, TEXT("cookie"));
    return written && written->value.bytes && text_find(written->value, name) != TEXT_NOT_FOUND;
}

// The same for those that come from `values` or the jar. Returns whether there was one.
static bool override_credential_inputs(const Campaign *campaign, Attempt *attempt,
                                       const HttpSettings *settings) {
    const Target *target = &attempt->callee->target;
    Data wrong = tree_string(WRONG_CREDENTIAL);
    bool has_any = false;
    for (size_t index = 0; attempt->login != LOGIN_OF_SUITE && index < target->input_count; index++) {
        const RequestInput *input = &target->inputs[index];
        if (!input->is_credential)
            continue;
        bool is_given =
            data_member(&attempt->draft, input->key) ||
            (input->parameter.location == IN_COOKIE && has_cookie(campaign, settings, input->parameter.name));
        bool is_spoiled = is_given && attempt->login == LOGIN_WRONG;
        attempt->draft =
            tree_with_member(&attempt->arena, attempt->draft, input->key, is_spoiled ? &wrong : NULL);
        has_any |= is_given;
    }
    return has_any;
}

// A header that the suite sets, such as a tenant's, is not for a draft to change.
static void drop_suite_headers(const Campaign *campaign, Attempt *attempt, const HttpSettings *settings) {
    const Target *target = &attempt->callee->target;
    for (size_t index = 0; index < target->input_count; index++) {
        const RequestInput *input = &target->inputs[index];
        Text name = input->parameter.name;
        if (input->parameter.location == IN_HEADER && headers_find(settings->headers, name) &&
            !data_member(campaign->rules.fixed, name))
            attempt->draft = tree_with_member(&attempt->arena, attempt->draft, input->key, NULL);
    }
}

// Sending

// It is put together from the service's own parts, so no path can lead to another origin.
static Text url_of(const Campaign *campaign, Arena *arena, const WireRequest *wire, Login login) {
    const Url *service = &campaign->service;
    Buffer url = {0};
    buffer_add_string(&url, service->secure ? "https://" : "http://");
    if (service->login.bytes && login == LOGIN_OF_SUITE)
        buffer_printf(&url, "%.*s@", TEXT_ARGUMENTS(service->login));
    buffer_add(&url, service->authority);
    buffer_add(&url, campaign->base_path);
    buffer_add(&url, wire->path);

    Text own_query = login == LOGIN_OF_SUITE && service->query.bytes ? service->query : TEXT("");
    if (wire->query.length > 0 || own_query.length > 0) {
        const char *between = wire->query.length > 0 && own_query.length > 0 ? "&" : "";
        buffer_printf(&url, "?%.*s%s%.*s", TEXT_ARGUMENTS(wire->query), between, TEXT_ARGUMENTS(own_query));
    }
    return arena_take_text(arena, &url);
}

static void take_result(Campaign *campaign, Attempt *attempt, HttpResult result) {
    if (result == HTTP_STOPPED || result == HTTP_NO_MEMORY || attempt->findings.arena.failed) {
        end_with_fault(campaign);
        return;
    }
    const Exchange *exchange = session_latest_exchange(campaign->session);
    attempt->was_sent = result == HTTP_OK || exchange->was_dropped;
    attempt->status = result == HTTP_OK ? attempt->response.status : 0;
    if (attempt->was_sent)
        return;
    campaign->end = GENERATED_FAILED;
    fail_with(&campaign->end_message, "request failed: %.*s %.*s: %.*s", TEXT_ARGUMENTS(exchange->method),
              TEXT_ARGUMENTS(exchange->url), TEXT_ARGUMENTS(exchange->error));
}

static void transmit(Campaign *campaign, Attempt *attempt, HttpRequest *request, Headers overrides) {
    const WireRequest *wire = &attempt->wire;
    request->url = url_of(campaign, &attempt->arena, wire, attempt->login);
    request->cookies = wire->cookies;
    request->body = wire->body;
    request->headers.items = ARENA_NEW(&attempt->arena, Header, overrides.count + wire->headers.count + 1);
    HttpClient *client = session_client(campaign->session);
    if (!client || attempt->arena.failed) {
        end_with_fault(campaign);
        return;
    }
    for (size_t index = 0; index < overrides.count; index++)
        request->headers.items[request->headers.count++] = overrides.items[index];
    for (size_t index = 0; index < wire->headers.count; index++)
        request->headers.items[request->headers.count++] = wire->headers.items[index];

    Call call = call_of(campaign);
    HttpTerms terms = call_terms(&call);
    campaign->session->diverted_findings = &attempt->findings;
    HttpResult result = http_send(client, request, 1, &terms, &attempt->response);
    campaign->session->diverted_findings = NULL;
    take_result(campaign, attempt, result);
}

// Whether what the operation creates is known by a name, which must then be one that nothing else has.
static bool creates_by_name(const Campaign *campaign, const Operation *operation) {
    for (size_t index = 0; index < campaign->kinds.count; index++) {
        const Kind *kind = campaign->kinds.items[index];
        bool is_made = kind->creator.operation == operation ||
                       (kind == campaign->product && campaign->callee->target.operation == operation);
        if (is_made && !name_is_of_id(kind_parameter(kind->path)))
            return true;
    }
    return false;
}

void attempt_send(Campaign *campaign, Attempt *attempt) {
    if (campaign->end != GENERATED_DONE || !attempt->callee)
        return;
    const Target *target = &attempt->callee->target;
    Arena *arena = &attempt->arena;
    HttpRequest request = {target->operation->method, campaign->service.whole};
    HttpSettings settings;
    if (!campaign_settings(campaign, arena, &request, &settings))
        return;

    KnownIds ids = things_ids(campaign, attempt);
    Aim aim = {&ids.known, attempt->thing != NULL, creates_by_name(campaign, target->operation)};
    bool is_safe =
        draft_make_safe(&(Maker){arena, &campaign->chance}, &campaign->rules, target, aim, &attempt->draft);
    drop_suite_headers(campaign, attempt, &settings);
    Headers overrides = override_login(campaign, attempt, &settings);
    // A wrong credential takes the place of a right one. None is made up where the suite has none.
    bool has_login = override_credential_inputs(campaign, attempt, &settings) || overrides.count > 1;
    bool is_pointless = attempt->login == LOGIN_WRONG && !has_login;

    if (is_safe && !is_pointless && wire_write(arena, target, &attempt->draft, &attempt->wire)) {
        transmit(campaign, attempt, &request, overrides);
        transcript_add_request(campaign, attempt, &ids, overrides);
    }
    if (arena->failed || campaign->arena.failed || campaign->transcript.failed)
        campaign_run_out_of_memory(campaign);
}

void attempt_free(Attempt *attempt) {
    http_response_free(&attempt->response);
    contract_findings_free(&attempt->findings);
    arena_free(&attempt->arena);
}

const Data *attempt_body(Attempt *attempt) {
    Text text = buffer_text(&attempt->response.body);
    Data *body = ARENA_NEW(&attempt->arena, Data, 1);
    Buffer ignored = {0};
    bool is_json = body && status_is_success(attempt->status) && utf8_valid_length(text) == text.length &&
                   data_from_json(&attempt->arena, text, body, &ignored);
    buffer_free(&ignored);
    return is_json ? body : NULL;
}
