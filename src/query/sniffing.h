// What a document of XML or HTML says of itself, for when its content type does not.
#pragma once

#include "base/text.h"

// A text that begins as neither kind does is HTML `by_default`.
bool markup_looks_like_html(Text text, bool by_default);
// The label of the body's charset: that of its byte-order mark, else `of_content_type`, else that of its XML
// prolog or of a `<meta>`. Empty if there is none.
Text markup_charset(Text body, Text of_content_type);
