// curl's options, by what an import does with them.
#pragma once

#include "base/text.h"

typedef enum {
    CURL_IGNORED,     // it changes neither what is sent nor whether curl succeeds
    CURL_UNSUPPORTED, // snag cannot do it
    CURL_NEXT,
    CURL_URL,
    CURL_URL_QUERY,
    CURL_GLOB_OFF,
    CURL_PATH_AS_IS,
    CURL_METHOD,
    CURL_GET,
    CURL_HEAD,
    CURL_HEADER,
    CURL_USER_AGENT,
    CURL_REFERER,
    CURL_RANGE,
    CURL_COOKIE,
    CURL_COOKIE_JAR,
    CURL_COMPRESSED,
    CURL_USER,
    CURL_BEARER,
    CURL_DIGEST,
    CURL_AWS,
    CURL_DATA,
    CURL_DATA_RAW,
    CURL_DATA_BINARY,
    CURL_DATA_URLENCODE,
    CURL_JSON,
    CURL_FORM,
    CURL_FORM_STRING,
    CURL_UPLOAD,
    CURL_FAIL,
    CURL_LOCATION,
    CURL_MAX_REDIRECTS,
    CURL_MAX_TIME,
    CURL_INSECURE,
    CURL_CA_FILE,
    CURL_CERTIFICATE,
    CURL_KEY,
    CURL_PROXY,
    CURL_RESOLVE,
    CURL_UNIX_SOCKET,
    CURL_HTTP_1_1,
    CURL_HTTP_2_ONLY,
    CURL_ROLE_COUNT,
} CurlRole;

typedef struct {
    const char *name;
    CurlRole role;
    bool takes_value;
    char letter; // or 0
} CurlOption;

// NULL if there is no such option.
const CurlOption *curl_option_named(Text name);
const CurlOption *curl_option_of_letter(char letter);
