// Unicode's general categories, which PCRE2 knows by their short names alone.
#pragma once

#include "base/text.h"

// `Lu` for `Uppercase_Letter`, in any case and with any spaces, `-` and `_`. Any other name stays as it is.
Text unicode_category_short_name(Text name);
