// Holding one request or one response against its operation.
//
// An inspection has a heap and an arena of its own, which are freed whole, so no value is ever released. Nor
// does any step report a lack of memory or time: it goes on with what it has, and `inspection_end` then puts
// one finding of the kind `unchecked` in place of what was found.
#pragma once

#include "contract/openapi/findings.h"
#include "contract/openapi/parts.h"
#include "contract/schema/schema.h"
#include "wire/exchange.h"

// Set `heap.limit`, `heap.deadline` and `findings`.
typedef struct {
    Heap heap;
    Arena arena;
    ContractFindings *findings; // what is found is added here
    Text operation;             // as findings name it
    SchemaDirection direction;
    PathMatched *matched; // may be NULL
    void *context;
} Inspection;

// `earlier` is how many findings there were when it began.
void inspection_end(Inspection *inspection, size_t earlier);

typedef struct {
    Text path; // less the base path
    Text query;
    Message message;
} SentRequest;

typedef struct {
    int status;
    Message message;
    bool has_body;     // false if its status or method allows none
    Text partial_body; // what came of a stream, or of a body that broke off; else NULL bytes
    bool is_unread;    // it is a followed redirect, whose body was too long to keep or could not be decoded
} ReceivedResponse;

void inspect_request(Inspection *inspection, const Operation *operation, const RequestParts *parts,
                     const SentRequest *request);
// Only the body, which `inspect_request` checks too.
void inspect_request_body(Inspection *inspection, const RequestParts *parts, Message message);
void inspect_response(Inspection *inspection, const ResponseParts *parts, const ReceivedResponse *response);

// The rest is for this folder.

// What is being checked, such as "the query parameter `limit`". It is put into words only for a finding.
typedef struct {
    FindingKind kind;
    const char *noun;
    Text name;  // or empty
    int status; // of the response that it is part of, or 0
    Text text;  // of a parameter that was sent, decoded; else NULL bytes
} Subject;

PRINTF_LIKE(4)
void inspection_find(Inspection *inspection, const Subject *subject, const DocumentNode *place,
                     const char *format, ...);
// True if there is a flaw, which it reports.
bool inspection_meets_flaw(Inspection *inspection, DescriptionFlaw flaw);
void inspection_validate(Inspection *inspection, const Subject *subject, const DocumentNode *schema,
                         Value value);
// True also if that cannot be told, which validating the value will report.
bool inspection_accepts(Inspection *inspection, const DocumentNode *schema, Value value);

// bodies.c: a body, or a parameter's text, that is of the given media type.
void inspect_content(Inspection *inspection, const Subject *subject, const Content *content, Text media_type,
                     Text bytes);
// Checks the media type too, which is a finding of the kind `type_kind`. Of a body with NULL bytes, which
// cannot be read, that is all.
void inspect_body(Inspection *inspection, const Subject *subject, FindingKind type_kind, Contents contents,
                  const Message *message);

// sequences.c: the items of JSON lines, a JSON sequence or an event stream, if the content describes any.
void inspect_sequence(Inspection *inspection, const Subject *subject, const Content *content, Text media_type,
                      Text bytes, bool is_whole);
