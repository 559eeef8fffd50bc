// An exchange may have followed redirects. Each of its *legs*, a request with the response to it, is looked
// at by itself, since each may be of another operation or another host.
#include "contract/openapi/contract.h"

#include "contract/openapi/matching.h"
#include "wire/hop.h"

typedef struct {
    Text method;
    Text url;
    const Url *url_parts;   // NULL if it has not been read yet
    const Message *request; // as first sent; NULL after a redirect that dropped its body
    bool is_redirected;     // so that only the request's body is still as it was recorded
    ReceivedResponse response;
} Leg;

static void add_finding(Inspection *inspection, FindingKind kind, const DocumentNode *place,
                        const char *message) {
    if (message)
        contract_findings_add(inspection->findings, (ContractFinding){kind, inspection->operation, TEXT(""),
                                                                      text_of(message), place});
}

static void find_undescribed(Inspection *inspection, const Description *description, const Match *match,
                             const Leg *leg) {
    const char *lack = match_describe_lack(&inspection->arena, description, match, leg->method);
    if (lack)
        add_finding(inspection, FINDING_OPERATION, NULL,
                    arena_printf(&inspection->arena, "the service answered %d, and the description %s",
                                 leg->response.status, lack));
}

static void find_status(Inspection *inspection, const Operation *operation, int status) {
    Buffer message = {0};
    buffer_printf(&message, "the status %d is not described, only ", status);
    for (size_t index = 0; index < operation->status_count; index++) {
        if (index > 0)
            buffer_add_string(&message, index + 1 < operation->status_count ? ", " : " and ");
        buffer_add(&message, operation->statuses[index].key);
    }
    add_finding(inspection, FINDING_STATUS, operation->statuses[0].node->parent,
                arena_take_buffer(&inspection->arena, &message));
}

// `default` was not meant for the note that goes with a redirect. And frameworks describe a body for every
// status, though their redirects have none.
static bool is_exempt_redirect(const ReceivedResponse *response, const DescribedStatus *described) {
    bool is_redirect =
        response->status / 100 == 3 && headers_find(response->message.headers, TEXT("location"));
    bool is_empty = response->message.body.length == 0 && !response->is_unread;
    return is_redirect && (text_is(described->key, "default") || is_empty);
}

static void inspect_operation(Inspection *inspection, Description *description, const Match *match,
                              const Leg *leg, Text query) {
    SentRequest request = {match->path, query};
    if (leg->request)
        request.message = *leg->request;
    Operation *operation = match->operation;
    inspection->operation = operation->name;
    if (operation->twin) {
        operation = match_twin(inspection, description, operation, &request);
        inspection->operation = operation->name;
    }

    int status = leg->response.status;
    DescribedStatus *described = operation_find_status(operation, status);
    atomic_fetch_add(&operation->calls, 1);
    if (described)
        atomic_fetch_add(&described->count, 1);
    if (inspection_meets_flaw(inspection, operation->flaw))
        return;

    const OperationParts *parts = operation_parts(description, operation);
    if (!parts) {
        inspection->arena.failed = true;
        return;
    }
    ReceivedResponse response = leg->response;
    if (described && is_exempt_redirect(&response, described))
        response.has_body = false;
    if (described)
        inspect_response(inspection, &parts->responses[described - operation->statuses], &response);
    else if (operation->status_count > 0)
        find_status(inspection, operation, status);

    if (!leg->request || !status_is_success(status))
        return;
    if (leg->is_redirected)
        inspect_request_body(inspection, &parts->request, request.message);
    else
        inspect_request(inspection, operation, &parts->request, &request);
}

static void inspect_leg(Inspection *inspection, const Contract *contract, const Url *service,
                        const Leg *leg) {
    Url url = leg->url_parts ? *leg->url_parts : (Url){0};
    Buffer ignored = {0};
    bool is_url = leg->url_parts || url_parse(&inspection->arena, NULL, leg->url, &url, &ignored);
    buffer_free(&ignored);
    if (!is_url || (service && !url_has_same_origin(&url, service)))
        return;
    if (!service) {
        inspection->operation = ARENA_JOIN(&inspection->arena, leg->method, TEXT(" "), url.path);
        DescriptionFlaw flaw = {.message =
                                    "nothing says where the service is; set the variable `base_url` to its "
                                    "URL, or `base_url` in [openapi]"};
        (void)inspection_meets_flaw(inspection, flaw);
        return;
    }

    Match match = match_request(contract, &inspection->arena, leg->method, url.path, service);
    bool is_out_of_scope = contract->base_path.bytes && !match.has_base_path;
    if (match.operation) {
        if (inspection->matched)
            inspection->matched(inspection->context, match.operation, match.path);
        inspect_operation(inspection, contract->description, &match, leg, url.query);
    } else if (status_is_success(leg->response.status) && !is_out_of_scope) {
        inspection->operation = ARENA_JOIN(&inspection->arena, leg->method, TEXT(" "), match.path);
        find_undescribed(inspection, contract->description, &match, leg);
    }
}

static Leg last_leg(const Exchange *exchange, Leg leg) {
    int status = exchange->status;
    bool is_bodiless =
        text_is(leg.method, "HEAD") || status < 200 || status == 204 || status == 205 || status == 304;
    leg.response = (ReceivedResponse){status, exchange->response, !is_bodiless};
    // A range of anything but bytes, such as of rows, is a whole document.
    const Header *range = headers_find(exchange->response.headers, TEXT("content-range"));
    bool is_part = status == 206 && (!range || text_starts_with(range->value, TEXT("bytes")));
    if (!exchange->has_whole_body && !exchange->is_compressed && !is_part)
        leg.response.partial_body = exchange->response.body;
    if (!exchange->has_whole_body || is_part)
        leg.response.message.body = (Text){0};
    return leg;
}

static ReceivedResponse followed_response(Arena *arena, const Redirect *hop, Text method) {
    Buffer storage = {0};
    Text body;
    bool is_whole = redirect_decode_body(hop, &storage, &body);
    ReceivedResponse response = {hop->status, {hop->headers}, .has_body = !text_is(method, "HEAD")};
    response.is_unread = !is_whole;
    if (is_whole)
        response.message.body = arena_text(arena, body);
    arena->failed |= storage.failed;
    buffer_free(&storage);
    return response;
}

static void inspect_exchange(Inspection *inspection, const Contract *contract, const Url *service,
                             const Exchange *exchange) {
    Leg leg = {exchange->method, exchange->url, exchange->url_parts, &exchange->request};
    for (size_t index = 0; index < exchange->hop_count; index++) {
        const Redirect *hop = &exchange->hops[index];
        bool is_challenge = hop->status / 100 != 3;
        if (is_challenge)
            continue;
        leg.response = followed_response(&inspection->arena, hop, leg.method);
        inspect_leg(inspection, contract, service, &leg);
        if (redirect_turns_into_get(hop->status, leg.method))
            leg = (Leg){TEXT("GET")};
        leg.url = hop->target;
        leg.url_parts = NULL;
        leg.is_redirected = true;
    }

    leg = last_leg(exchange, leg);
    if (exchange->status)
        inspect_leg(inspection, contract, service, &leg);
}

bool contract_allows(const Contract *contract, const ContractFinding *finding) {
    bool allowed = false;
    for (size_t index = 0; index < contract->settings->allowances.count; index++) {
        if (allowance_covers(&contract->settings->allowances.items[index], finding)) {
            atomic_fetch_add(&contract->allowed[index], 1);
            allowed = true;
        }
    }
    return allowed;
}

void contract_check(const Contract *contract, const Exchange *exchange, CheckTerms terms,
                    ContractFindings *findings) {
    size_t earlier = findings->list.count;
    Inspection inspection = {
        .heap = {.limit = terms.memory_limit, .deadline = terms.deadline},
        .findings = findings,
        .operation = TEXT(""),
        .matched = terms.matched,
        .context = terms.context,
    };
    inspect_exchange(&inspection, contract, contract->origin ? contract->origin : terms.service, exchange);
    inspection_end(&inspection, earlier);

    size_t kept = earlier;
    for (size_t index = earlier; index < findings->list.count; index++)
        if (!contract_allows(contract, &findings->list.items[index]))
            findings->list.items[kept++] = findings->list.items[index];
    findings->list.count = kept;
}
