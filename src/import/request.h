// Writes a request as a chain of builder calls, and keeps its credentials out of the script.
#pragma once

#include "import/script.h"

// Start with `RequestChain chain = {import}`.
typedef struct {
    Import *import;
    Buffer steps;       // each ends with a NUL
    Buffer settings;    // the entries of the map for `config`
    Buffer resolutions; // the items of the list for `resolve`
    bool has_content_type;
    bool has_authorization;
    bool has_cookie_header;
    bool has_accept_encoding;
} RequestChain;

// Adds the text as the value of a field: its literal text by `escape`, and its expressions by `url_encode`.
void add_escaped_template(Import *import, Template *out, Template text, void (*escape)(Buffer *, Text));
// As libcurl reads a URL that has no scheme.
Template with_http_scheme(Arena *arena, Template url);

// A call such as `query("page", 2)`.
PRINTF_LIKE(2) void chain_add_step(RequestChain *chain, const char *format, ...);
void chain_add_setting(RequestChain *chain, const char *key, const char *code);
void chain_add_header(RequestChain *chain, Template name, Template value);
// Keeps a default header from being sent.
void chain_remove_header(RequestChain *chain, Text name);
// Unless the request has one.
void chain_default_content_type(RequestChain *chain, const char *type);
void chain_add_text_body(RequestChain *chain, Template body);
// The type that a file has by its extension, or NULL.
const char *content_type_of(Template filename);
// A part of a form whose content is `code`. Without a `content_type`, a file's comes from its extension.
void chain_add_part(RequestChain *chain, Template name, const char *code, const Template *filename,
                    const Template *content_type);

typedef struct {
    Template user;
    Template password;
    bool is_digest;
    const Text *aws_scope; // "aws:amz:REGION:SERVICE", or NULL
} Login;

// False if it is an AWS login that does not name Amazon, a region and a service.
MUST_USE bool chain_add_login(RequestChain *chain, Login login);

// A Basic login whose user and password are in one expression.
void chain_add_whole_login(RequestChain *chain, Template login);
void chain_add_proxy(RequestChain *chain, Template url);
// One of the `host:port:address` of the setting `resolve`.
void chain_add_resolution(RequestChain *chain, Template resolution);
// Whether the URL's path has a `.` or a `..`, which snag would resolve.
bool has_dot_segment(Template url);

// Writes `PREFIXget(URL)….send();`, and frees the chain. With `uses_base_url`, the first origin that the
// import meets becomes the variable `base_url`, and URLs there are written from their path.
void chain_write(RequestChain *chain, Script *script, const char *prefix, Text method, Template url,
                 bool uses_base_url);
