// Media types, as in a `content-type` header. Letter case and `charset` play no part.
#pragma once

#include "contract/openapi/parts.h"

typedef enum { MEDIA_OTHER, MEDIA_JSON, MEDIA_TEXT, MEDIA_FORM, MEDIA_MULTIPART_FORM } MediaKind;

// How a body is cut into a sequence of items.
typedef enum { FRAMING_NONE, FRAMING_LINES, FRAMING_RECORDS, FRAMING_EVENTS } Framing;

MediaKind media_kind(Text media_type);
Framing media_framing(Text media_type);
// Whether the type is that of XML, YAML or the like, which can hold what a schema describes but is not read.
bool media_is_other_notation(Text media_type);

static inline bool media_is_form(MediaKind kind) {
    return kind == MEDIA_FORM || kind == MEDIA_MULTIPART_FORM;
}

// The most specific of those that cover the type, or NULL.
const Content *contents_choose(Contents contents, Text media_type);
