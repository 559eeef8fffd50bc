// Which operation a request is of: the router's answer under each base path, and a choice among twins.
#pragma once

#include "contract/openapi/contract.h"
#include "contract/openapi/inspection.h"

typedef struct {
    Operation *operation; // or NULL
    Text path;            // less the base path, if it has one
    bool has_base_path;
    bool knows_path; // under another method
} Match;

// `path` is as it was sent, and `service` is the URL that the suite is aimed at.
Match match_request(const Contract *contract, Arena *arena, Text method, Text path, const Url *service);
// For a match with no operation, the words that follow "the description". NULL when memory runs out.
const char *match_describe_lack(Arena *arena, const Description *description, const Match *match,
                                Text method);
// Chooses among an operation and its twins. A query that the path spells out counts most, then whether the
// request fits, then the order of writing.
Operation *match_twin(Inspection *inspection, Description *description, Operation *first,
                      const SentRequest *request);
