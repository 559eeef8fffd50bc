#include "import/hurl/words.h"

#include "base/attributes.h"

// `hurl::` is the module in hurl.snag. Words whose code depends on more than their arguments, such as
// `cookie` and `variable`, are finished in queries.c and predicates.c.

static const HurlWord queries[] = {
    {"status", "", SORT_ANY, SORT_NUMBER, "$0.status"},
    {"version", "", SORT_ANY, SORT_STRING, "hurl::http_version($0)"},
    {"url", "", SORT_ANY, SORT_STRING, "$0.url"},
    {"redirects", "", SORT_ANY, SORT_ANY, "hurl::redirections($0)"},
    {"ip", "", SORT_ANY, SORT_STRING, "$0.ip"},
    {"duration", "", SORT_ANY, SORT_NUMBER, "$0.duration_ms"},
    {"header", "s", SORT_ANY, SORT_HEADER, "hurl::header($0, $1)", "$0.header_values($1)"},
    {"cookie", "s", SORT_ANY, SORT_STRING, "hurl::cookie($0, $1)", "hurl::find_cookie($0, $1)"},
    {"certificate", "s", SORT_ANY, SORT_STRING, "hurl::certificate($0, $1)",
     "hurl::find_certificate($0, $1)"},
    {"body", "", SORT_ANY, SORT_STRING, "$0.text"},
    {"bytes", "", SORT_ANY, SORT_BYTES, "$0.bytes"},
    {"rawbytes", "", SORT_ANY, SORT_BYTES, "$0.bytes"},
    {"sha256", "", SORT_ANY, SORT_BYTES, "sha256($0.bytes)"},
    {"md5", "", SORT_ANY, SORT_BYTES, "md5($0.bytes)"},
    {"jsonpath", "s", SORT_ANY, SORT_ANY, "hurl::json($0, $1)", "jsonpath($0, $1)"},
    {"xpath", "s", SORT_ANY, SORT_XPATH, "hurl::xml($0, $1)"},
    {"regex", "r", SORT_ANY, SORT_STRING, "hurl::group($0.text, $1)", "hurl::find_group($0.text, $1)"},
    {"variable", "s", SORT_ANY, SORT_ANY},
};

static const HurlWord filters[] = {
    {"base64Decode", "", SORT_STRING, SORT_BYTES, "hurl::from_base64($0)"},
    {"base64Encode", "", SORT_BYTES, SORT_STRING, "base64_encode($0)"},
    {"base64UrlSafeDecode", "", SORT_STRING, SORT_BYTES, "hurl::from_base64url($0)"},
    {"base64UrlSafeEncode", "", SORT_BYTES, SORT_STRING, "base64url_encode($0)"},
    {"charsetDecode", "s", SORT_BYTES, SORT_STRING, "hurl::decoded($0, $1)"},
    {"decode", "s", SORT_BYTES, SORT_STRING, "hurl::decoded($0, $1)"},
    {"count", "", SORT_ANY, SORT_NUMBER, "hurl::count($0)"},
    {"dateFormat", "s", SORT_DATE, SORT_STRING, "hurl::format_date($0, $1)"},
    {"format", "s", SORT_DATE, SORT_STRING, "hurl::format_date($0, $1)"},
    {"daysAfterNow", "", SORT_DATE, SORT_NUMBER, "hurl::days($0 - now_ms())"},
    {"daysBeforeNow", "", SORT_DATE, SORT_NUMBER, "hurl::days(now_ms() - $0)"},
    {"first", "", SORT_ANY, SORT_ANY, "hurl::list($0)[0]"},
    {"last", "", SORT_ANY, SORT_ANY, "hurl::list($0)[-1]"},
    {"nth", "i", SORT_ANY, SORT_ANY, "hurl::list($0)[$1]"},
    {"htmlEscape", "", SORT_STRING, SORT_STRING, "hurl::html_escape($0)"},
    {"htmlUnescape", "", SORT_STRING, SORT_STRING, "hurl::html_unescape($0)"},
    {"jsonpath", "s", SORT_STRING, SORT_ANY, "hurl::json(hurl::parsed($0), $1)",
     "jsonpath(hurl::parsed($0), $1)"},
    {"location", "", SORT_ANY, SORT_STRING, "field($0, \"location\")"},
    {"regex", "r", SORT_STRING, SORT_STRING, "hurl::group($0, $1)", "hurl::find_group($0, $1)"},
    {"replace", "ss", SORT_STRING, SORT_STRING, "hurl::replaced($0, $1, $2)"},
    {"replaceRegex", "rs", SORT_STRING, SORT_STRING, "hurl::replaced_regex($0, $1, $2)"},
    {"split", "s", SORT_STRING, SORT_ANY, "$0.split($1)"},
    {"toDate", "s", SORT_STRING, SORT_DATE, "hurl::to_date($0, $1)"},
    {"toFloat", "", SORT_ANY, SORT_NUMBER, "hurl::float($0)"},
    {"toHex", "", SORT_BYTES, SORT_STRING, "to_hex($0)"},
    {"toInt", "", SORT_ANY, SORT_NUMBER, "hurl::integer($0)"},
    {"toString", "", SORT_ANY, SORT_STRING, "hurl::text($0)"},
    {"urlDecode", "", SORT_STRING, SORT_STRING, "url_decode($0)"},
    {"urlEncode", "", SORT_STRING, SORT_STRING, "hurl::replaced(url_encode($0), \"%2F\", \"/\")"},
    {"urlQueryParam", "s", SORT_STRING, SORT_STRING, "hurl::parameter($0, $1)",
     "hurl::find_parameter($0, $1)"},
    {"utf8Decode", "", SORT_BYTES, SORT_STRING, "$0.as_string()"},
    {"utf8Encode", "", SORT_STRING, SORT_BYTES, "$0.to_blob()"},
    {"xpath", "s", SORT_STRING, SORT_XPATH, "hurl::html($0, $1)"},
};

// Values of different types have no order, so `not >` is `<=`: Hurl fails both for them.
static const HurlWord predicates[] = {
    {"==", "v", SORT_ANY, SORT_ANY, "assert_eq($0, $1)", "assert_ne($0, $1)"},
    {"!=", "v", SORT_ANY, SORT_ANY, "assert_ne($0, $1)", "assert_eq($0, $1)"},
    {">", "v", SORT_ANY, SORT_ANY, "assert($0 > $1)", "assert($0 <= $1)"},
    {">=", "v", SORT_ANY, SORT_ANY, "assert($0 >= $1)", "assert($0 < $1)"},
    {"<", "v", SORT_ANY, SORT_ANY, "assert($0 < $1)", "assert($0 >= $1)"},
    {"<=", "v", SORT_ANY, SORT_ANY, "assert($0 <= $1)", "assert($0 > $1)"},
    {"startsWith", "v", SORT_ANY, SORT_ANY, "assert($0.starts_with($1))", "assert(!$0.starts_with($1))"},
    {"endsWith", "v", SORT_ANY, SORT_ANY, "assert($0.ends_with($1))", "assert(!$0.ends_with($1))"},
    {"contains", "v", SORT_ANY, SORT_ANY, "assert_contains($0, $1)", "assert(!$0.contains($1))"},
    {"includes", "v", SORT_ANY, SORT_ANY, "assert_contains(hurl::list($0), $1)",
     "assert($1 !in hurl::list($0))"},
    {"matches", "r", SORT_STRING, SORT_ANY, "assert_matches($0, regex($1))", "assert(!matches($0, $1))"},
    {"exists", "", SORT_ANY, SORT_ANY, "assert_ne($0, $1)", "assert_eq($0, $1)"},
    {"isEmpty", "", SORT_ANY, SORT_ANY, "assert($0.is_empty())", "assert(!$0.is_empty())"},
    {"isBoolean", "", SORT_ANY, SORT_ANY, "assert_matches($0, of_type(\"boolean\"))",
     "assert_ne(type_of($0), \"bool\")"},
    {"isString", "", SORT_ANY, SORT_ANY, "assert_matches($0, of_type(\"string\"))",
     "assert_ne(type_of($0), \"string\")"},
    {"isObject", "", SORT_ANY, SORT_ANY, "assert_matches($0, of_type(\"object\"))",
     "assert_ne(type_of($0), \"map\")"},
    {"isInteger", "", SORT_ANY, SORT_ANY, "assert_matches($0, of_type(\"integer\"))",
     "assert(!hurl::is_integer($0))"},
    {"isNumber", "", SORT_ANY, SORT_ANY, "assert_matches($0, of_type(\"number\"))",
     "assert(!hurl::is_number($0))"},
    {"isFloat", "", SORT_ANY, SORT_ANY, "assert_eq(type_of($0), \"f64\")", "assert_ne(type_of($0), \"f64\")"},
    {"isList", "", SORT_ANY, SORT_ANY, "assert(hurl::is_list($0))", "assert(!hurl::is_list($0))"},
    {"isCollection", "", SORT_ANY, SORT_ANY, "assert(hurl::is_collection($0))",
     "assert(!hurl::is_collection($0))"},
    {"isDate", "", SORT_DATE, SORT_ANY, "assert_matches($0, of_type(\"integer\"))",
     "assert(!hurl::is_integer($0))"},
    {"isIsoDate", "", SORT_STRING, SORT_ANY, "assert(hurl::is_iso_date($0))",
     "assert(!hurl::is_iso_date($0))"},
    {"isIpv4", "", SORT_STRING, SORT_ANY, "assert(hurl::is_ipv4($0))", "assert(!hurl::is_ipv4($0))"},
    {"isIpv6", "", SORT_STRING, SORT_ANY, "assert(hurl::is_ipv6($0))", "assert(!hurl::is_ipv6($0))"},
    {"isUuid", "", SORT_STRING, SORT_ANY, "assert(hurl::is_uuid($0))", "assert(!hurl::is_uuid($0))"},
};

static const HurlOption options[] = {
    {"aws-sigv4", 't', OPTION_AWS},
    {"cacert", 't', OPTION_PATH, "ca_file"},
    {"cert", 't', OPTION_PATH, "client_cert"},
    {"compressed", 'b', OPTION_COMPRESSED},
    {"connect-timeout", 'd', OPTION_IGNORED},
    {"connect-to", 't', OPTION_UNSUPPORTED},
    {"delay", 'd', OPTION_DELAY},
    {"digest", 'b', OPTION_DIGEST},
    {"header", 't', OPTION_HEADER},
    {"http1.0", 'b', OPTION_UNSUPPORTED},
    {"http1.1", 'b', OPTION_HTTP_1_1},
    {"http2", 'b', OPTION_IGNORED},
    {"http3", 'b', OPTION_UNSUPPORTED},
    {"insecure", 'b', OPTION_SETTING, "insecure"},
    {"ipv4", 'b', OPTION_IGNORED},
    {"ipv6", 'b', OPTION_UNSUPPORTED},
    {"key", 't', OPTION_PATH, "client_key"},
    {"limit-rate", 'i', OPTION_IGNORED},
    {"location", 'b', OPTION_LOCATION},
    {"location-trusted", 'b', OPTION_LOCATION_TRUSTED},
    {"max-redirs", 'i', OPTION_MAX_REDIRECTS},
    {"max-time", 'd', OPTION_MAX_TIME},
    {"negotiate", 'b', OPTION_UNSUPPORTED},
    {"netrc", 'b', OPTION_UNSUPPORTED},
    {"netrc-file", 't', OPTION_UNSUPPORTED},
    {"netrc-optional", 'b', OPTION_UNSUPPORTED},
    {"no-proxy", 't', OPTION_UNSUPPORTED},
    {"ntlm", 'b', OPTION_UNSUPPORTED},
    {"output", 't', OPTION_OUTPUT},
    {"path-as-is", 'b', OPTION_PATH_AS_IS},
    {"pinnedpubkey", 't', OPTION_UNSUPPORTED},
    {"proxy", 't', OPTION_PROXY},
    {"repeat", 'i', OPTION_REPEAT},
    {"resolve", 't', OPTION_RESOLVE},
    {"retry", 'i', OPTION_RETRY},
    {"retry-interval", 'd', OPTION_RETRY_INTERVAL},
    {"skip", 'b', OPTION_SKIP},
    {"unix-socket", 't', OPTION_PATH, "unix_socket"},
    {"user", 't', OPTION_USER},
    {"variable", 'v', OPTION_VARIABLE},
    {"verbose", 'b', OPTION_IGNORED},
    {"verbosity", 't', OPTION_IGNORED},
    {"very-verbose", 'b', OPTION_IGNORED},
};

static const HurlWord *find(const HurlWord *words, size_t count, Text name) {
    for (size_t index = 0; index < count; index++)
        if (text_is(name, words[index].name))
            return &words[index];
    return NULL;
}

const HurlWord *hurl_query_named(Text name) {
    return find(queries, COUNT_OF(queries), name);
}

const HurlWord *hurl_filter_named(Text name) {
    return find(filters, COUNT_OF(filters), name);
}

const HurlWord *hurl_predicate_named(Text name) {
    return find(predicates, COUNT_OF(predicates), name);
}

const HurlOption *hurl_option_named(Text name) {
    for (size_t index = 0; index < COUNT_OF(options); index++)
        if (text_is(name, options[index].name))
            return &options[index];
    return NULL;
}
