// Holds the exchanges of a suite against an OpenAPI description, and counts what they covered.
// Nothing here sends a request, and nothing is masked.
#pragma once

#include "base/deadline.h"
#include "contract/openapi/description.h"
#include "contract/openapi/findings.h"
#include "wire/exchange.h"
#include "wire/url.h"

typedef struct {
    const char *location; // a URL, or a path that is ready to open
    bool is_url;
} DescriptionSource;

typedef struct {
    const Allowance *items;
    size_t count;
} Allowances;

// A manifest's `openapi`. Its strings may hold `{port}`.
typedef struct OpenApiSettings {
    const char *manifest; // the path of the one that has it
    DescriptionSource source;
    const char *base_url; // or NULL
    Allowances allowances;
    double min_coverage; // in percent
} OpenApiSettings;

// What the sessions of one suite share. Only the counters change, and they are atomic.
typedef struct Contract {
    const OpenApiSettings *settings;
    Description *description;
    const Url *origin;      // if the settings' `base_url` has one; else NULL
    Text base_path;         // the path of that; NULL bytes if there is no such setting
    atomic_size_t *allowed; // how many findings each allowance accepted
} Contract;

typedef struct {
    const Url *service; // the variable `base_url`, or NULL
    size_t memory_limit;
    Deadline deadline;
    PathMatched *matched; // may be NULL
    void *context;
} CheckTerms;

// Counts the exchange if it went to the service, and adds what `allow` does not accept to `findings`.
void contract_check(const Contract *contract, const Exchange *exchange, CheckTerms terms,
                    ContractFindings *findings);
// Whether `allow` accepts the finding. Each entry that does counts as used.
bool contract_allows(const Contract *contract, const ContractFinding *finding);
