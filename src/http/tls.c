#include "http/tls.h"

#include "base/file.h"
#include "http/shared.h"

#include <errno.h>
#include <openssl/ssl.h>
#include <unistd.h>

// Only the static binary chooses how a handshake opens. A system's OpenSSL has the system's choices, in
// openssl.cnf.
#ifdef SNAG_STATIC
enum { TUNES_HANDSHAKES = true };
#else
enum { TUNES_HANDSHAKES = false };
#endif

// OpenSSL's three, with the one first that browsers prefer. Its keys are derived by SHA-256, which processors
// have instructions for.
#define CIPHER_SUITES "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256"

// OpenSSL 3.5 opens with two keys, a post-quantum one and a classical one, and making the first is a sixth of
// the client's work. A server that has once passed it over is not sent it again. The exchange is still
// offered, so the server can ask for it.
static bool spare_key_share(const Transfer *transfer, SSL_CTX *context) {
    const Hop *hop = &transfer->hop;
    if (route_has_secure_proxy(hop->route) ||
        !http_shared_is_classical_server(transfer->client->shared, hop->url.authority))
        return true;
    // Without the `*` that it has in the default list, the group gets no key.
    return SSL_CTX_set1_groups_list(context, "X25519MLKEM768:DEFAULT");
}

static bool tune_handshake(CURL *handle, SSL_CTX *context) {
    char *transfer = NULL;
    curl_easy_getinfo(handle, CURLINFO_PRIVATE, &transfer);
    return SSL_CTX_set_ciphersuites(context, CIPHER_SUITES) &&
           spare_key_share((const Transfer *)transfer, context);
}

// libcurl calls this for the connection to a proxy too.
static CURLcode prepare_context(CURL *handle, void *context, void *roots) {
    bool is_prepared = roots_lend(roots, context) && (!TUNES_HANDSHAKES || tune_handshake(handle, context));
    return is_prepared ? CURLE_OK : CURLE_OUT_OF_MEMORY;
}

static void set_verification(Transfer *transfer) {
    const HttpSettings *settings = transfer->request->settings;
    if (settings->insecure) {
        TRANSFER_SET(transfer, CURLOPT_SSL_VERIFYPEER, 0L);
        TRANSFER_SET(transfer, CURLOPT_SSL_VERIFYHOST, 0L);
        TRANSFER_SET(transfer, CURLOPT_PROXY_SSL_VERIFYPEER, 0L);
        TRANSFER_SET(transfer, CURLOPT_PROXY_SSL_VERIFYHOST, 0L);
        return;
    }
    Roots *roots = http_shared_roots(transfer->client->shared, settings->ca_file, &transfer->error);
    if (!roots) {
        transfer_fail_step(transfer);
        return;
    }
    TRANSFER_SET(transfer, CURLOPT_SSL_CTX_FUNCTION, prepare_context);
    TRANSFER_SET(transfer, CURLOPT_SSL_CTX_DATA, roots);
}

static void set_file(Transfer *transfer, CURLoption option, const char *setting, const char *path) {
    if (!path || transfer->result != HTTP_OK)
        return;
    if (access(path, R_OK) == 0) {
        TRANSFER_SET(transfer, option, path);
        return;
    }
    int cause = errno;
    transfer_fail(transfer, "cannot read %s %s: ", setting, path);
    fail_with_errno(&transfer->error, cause);
}

static Text or_empty(const char *string) {
    return text_of(string ? string : "");
}

// libcurl reuses a connection or a session whenever the options that it compares are the same. It does not
// know the roots, and ignores the version, the client's key and the login that opened a tunnel. So they all
// go into CAPATH, which nothing else reads. The login goes in as a hash, since libcurl may quote the path.
static Text label_of_connection(Transfer *transfer) {
    const HttpSettings *settings = transfer->request->settings;
    const Hop *hop = &transfer->hop;
    Arena *arena = &transfer->arena;
    Text tunnel_login = TEXT("");
    if (hop->route.proxy)
        tunnel_login =
            ARENA_JOIN(arena, text_of(hop->route.proxy), TEXT(" "), hop->proxy_authorization.value);

    Text version = settings->version == HTTP_VERSION_1_1 ? TEXT("1.1/") : TEXT("2/");
    Text hash = or_empty(arena_printf(arena, "/%x/", text_hash(tunnel_login)));
    return ARENA_JOIN(arena, version, or_empty(settings->ca_file), hash, or_empty(settings->client_key));
}

void tls_configure(Transfer *transfer) {
    const HttpSettings *settings = transfer->request->settings;
    Text label = label_of_connection(transfer);
    TRANSFER_SET(transfer, CURLOPT_CAPATH, label.bytes);
    TRANSFER_SET(transfer, CURLOPT_CAINFO, NULL);
    if (route_has_secure_proxy(transfer->hop.route)) {
        TRANSFER_SET(transfer, CURLOPT_PROXY_CAPATH, label.bytes);
        TRANSFER_SET(transfer, CURLOPT_PROXY_CAINFO, NULL);
    }
    set_verification(transfer);

    if (hop_withholds_certificate(&transfer->hop))
        return;
    if (settings->client_key && !settings->client_cert)
        transfer_fail(transfer, "`client_key` is set, but `client_cert` is not");
    set_file(transfer, CURLOPT_SSLCERT, "client_cert", settings->client_cert);
    set_file(transfer, CURLOPT_SSLKEY, "client_key", settings->client_key);
    // Else OpenSSL would ask the terminal for the password of an encrypted key.
    if (settings->client_cert)
        TRANSFER_SET(transfer, CURLOPT_KEYPASSWD, "");
}

void tls_note_peer(Transfer *transfer) {
    HttpResponse *response = transfer->response;
    response->certificate = TEXT("");
    struct curl_tlssessioninfo *session = NULL;
    if (transfer->hop.url.secure)
        curl_easy_getinfo(transfer->handle, CURLINFO_TLS_SSL_PTR, &session);
    if (!session || session->backend != CURLSSLBACKEND_OPENSSL || !session->internals)
        return;

    SSL *connection = session->internals;
    if (TUNES_HANDSHAKES && SSL_get_negotiated_group(connection) == NID_X25519)
        http_shared_note_classical_server(transfer->client->shared, transfer->hop.url.authority);

    X509 *certificate = SSL_get0_peer_certificate(connection);
    unsigned char *bytes = NULL;
    int length = certificate ? i2d_X509(certificate, &bytes) : 0;
    if (length > 0)
        response->certificate = arena_text(&response->arena, (Text){(const char *)bytes, (size_t)length});
    OPENSSL_free(bytes);
}
