// The ways in which one attempt broke its OpenAPI description, unmasked: each once, and only so many.
#pragma once

#include "base/table.h"
#include "contract/openapi/contract.h"

// `FindingLog findings = {0}` is empty.
typedef struct {
    ContractFindings kept;
    size_t null_count; // of those kept
    size_t left_out;
    Table seen; // how many were kept of each finding, and of each cause
} FindingLog;

// Leaves it empty.
void finding_log_clear(FindingLog *findings);
// Adds a copy, unless it is a repeat or there are too many like it. False when memory runs out.
MUST_USE bool finding_log_add(FindingLog *findings, const ContractFinding *finding);
// Adds the message with which they fail a test. There must be some.
void buffer_add_findings(Buffer *out, const FindingLog *findings);
// Findings that add the same text would be accepted by one entry of `allow`, for one reason.
void buffer_add_finding_cause(Buffer *key, const ContractFinding *finding);
