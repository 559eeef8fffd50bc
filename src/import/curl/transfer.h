// One curl command, or its part up to `--next`, as statements of a script.
#pragma once

#include "import/curl/options.h"
#include "import/curl/shell.h"
#include "import/request.h"

typedef struct {
    CurlRole role;
    const char *name; // of the option
    Template value;
    uint32_t line;
} CurlArgument;

typedef struct {
    Import *import;
    const ImportInput *input;
    const ShellCommand *command;
    Script *script;
    size_t request_count; // in the script so far
    bool has_jar;         // a command of the script wrote a cookie file

    LIST(CurlArgument) arguments;
    const CurlArgument *last[CURL_ROLE_COUNT]; // once all are gathered: the one that counts, or NULL
} CurlTransfer;

// A command may name this many URLs, since each repeats all of its options.
enum { CURL_URL_LIMIT = 100 };

// Writes a request for each URL among the arguments.
void curl_write_transfer(CurlTransfer *transfer);
// Makes the script fail for the argument. Its value is not shown, since it may be a credential.
void curl_refuse(CurlTransfer *transfer, const CurlArgument *argument, const char *reason);

// The value if it is UTF-8. Else it refuses the argument, and gives an empty one.
Template curl_require_text(CurlTransfer *transfer, const CurlArgument *argument, Template value);

// In url.c.

// `data` is what `--get` puts into the query.
Template curl_transfer_url(CurlTransfer *transfer, const CurlArgument *argument, Template data);

// In body.c.

// The values of the `--data` options and of `--json`, joined. False if there is none.
bool curl_gather_data(CurlTransfer *transfer, Template *data);
void curl_add_data_body(CurlTransfer *transfer, RequestChain *chain, Template data);
// What `--data-urlencode` makes of its value.
Template curl_encode_field(CurlTransfer *transfer, const CurlArgument *argument);
void curl_add_part(CurlTransfer *transfer, RequestChain *chain, const CurlArgument *argument);
// An expression for the bytes of a file, or of the command's input if the path is `-`.
const char *curl_file_bytes(CurlTransfer *transfer, const CurlArgument *argument, Template path);
