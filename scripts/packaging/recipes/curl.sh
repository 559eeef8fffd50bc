# shellcheck shell=sh disable=SC2034,SC2154
# snag decompresses, keeps cookies and lends the roots by itself, so libcurl does none of that. It is compiled as one
# file, so that its small functions can be inlined across its own. scripts/package sets PROFILE_FLAGS.
set --
for feature in ALTSVC AWS BINDLOCAL COOKIES DOH FORM_API GETOPTIONS HEADERS_API HSTS KERBEROS_AUTH MIME NEGOTIATE_AUTH \
    NETRC NTLM OPENSSL_AUTO_LOAD_CONFIG PROGRESS_METER SRP WEBSOCKETS; do
    set -- "$@" "-DCURL_DISABLE_$feature=ON"
done
# Each test has a multi handle of its own, for a few hosts, so its tables can be as small as curl_easy_perform's.
tables="-DCURL_CONNECTION_HASH_SIZE=3 -DCURL_DNS_HASH_SIZE=7 -DCURL_TLS_SESSION_SIZE=3"
cmake_install "$@" -DHTTP_ONLY=ON -DCURL_USE_OPENSSL=ON -DUSE_NGHTTP2=ON -DCURL_CA_BUNDLE=none -DCURL_CA_PATH=none \
    -DCURL_ZLIB=OFF -DCURL_BROTLI=OFF -DCURL_ZSTD=OFF -DUSE_LIBIDN2=OFF -DCURL_USE_LIBPSL=OFF -DCURL_USE_LIBSSH2=OFF \
    -DBUILD_CURL_EXE=OFF -DBUILD_EXAMPLES=OFF -DBUILD_LIBCURL_DOCS=OFF -DBUILD_MISC_DOCS=OFF -DENABLE_CURL_MANUAL=OFF \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DPICKY_COMPILER=OFF -DCMAKE_C_FLAGS="$CFLAGS -O3 --param=max-inline-insns-auto=100 $tables $PROFILE_FLAGS"
