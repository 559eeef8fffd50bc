// The ways in which an exchange breaks a description, and the entries of `allow` that accept them.
#pragma once

#include "base/list.h"
#include "contract/schema/document.h"

typedef enum {
    FINDING_OPERATION,
    FINDING_STATUS,
    FINDING_CONTENT_TYPE,
    FINDING_HEADER,
    FINDING_BODY,
    FINDING_NULL,
    FINDING_REQUEST,
    FINDING_UNCHECKED, // a flaw in the description, or a limit, kept the check from a verdict

    // From here on, only generated tests find them.
    FINDING_SERVER_ERROR,
    FINDING_AUTH,
    FINDING_DELETED,
    FINDING_LOST,
} FindingKind;

// The name of each kind, in order, and then NULL.
extern const char *const finding_kind_names[];

// Nothing in it is masked.
typedef struct {
    FindingKind kind;
    Text operation; // "GET /pets/{id}"; or if there is none, the request's own method and path
    Text at;        // a dotted path; for a parameter or a header it begins with the name
    Text message;
    const DocumentNode *place; // what the description says of it; or NULL
    Text parameter;  // the whole text of the one at fault, of which `at` and `message` may quote pieces
    Text repetition; // from a generated test, the lines that tell how to repeat it; else empty
    Text habit;      // from a generated test, words for a cause that other operations may share; else empty

    // These two last as long as the description, and may be NULL.
    const char *noun;    // of the part at fault, such as "query parameter"
    const char *keyword; // of the schema, that it breaks; "null" if its only fault is to be null
} ContractFinding;

// `ContractFindings findings = {0}` is empty. When memory runs out, the arena says so.
typedef struct {
    LIST(ContractFinding) list;
    Arena arena;
} ContractFindings;

void contract_findings_free(ContractFindings *findings);
// Adds a copy.
void contract_findings_add(ContractFindings *findings, ContractFinding finding);

// An entry of `allow`. What is NULL matches anything, and so does a `*` in the last two.
typedef struct {
    const char *kind;
    const char *operation;
    const char *at;
} Allowance;

bool allowance_covers(const Allowance *allowance, const ContractFinding *finding);
// Whether the text is the pattern, with any text for each `*`.
bool wildcard_matches(Text pattern, Text text);
// Both add an inline table of TOML. The second is the entry that accepts the finding, in any item of an
// array.
void buffer_add_allowance(Buffer *out, const Allowance *allowance);
void buffer_add_allowance_for(Buffer *out, const ContractFinding *finding);
