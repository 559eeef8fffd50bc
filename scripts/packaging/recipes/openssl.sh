# shellcheck shell=sh disable=SC2154
# It loads no module and reads no openssl.cnf, since the machine's are for another OpenSSL. DES stays for the keys
# that `openssl genrsa -des3` encrypts. -O3 is its own default.
CFLAGS="$CFLAGS -O3" ./Configure --prefix="$prefix" --libdir=lib --openssldir=/etc/ssl enable-ec_nistp_64_gcc_128 \
    no-shared no-module no-dso no-engine no-legacy no-autoload-config no-atexit no-apps no-tests no-docs no-makedepend \
    no-async no-comp no-dtls no-quic no-ssl3 no-psk no-srp no-srtp no-nextprotoneg no-ssl-trace no-ui-console \
    no-cmp no-cms no-ct no-http no-ocsp no-rfc3779 no-ts no-thread-pool \
    no-argon2 no-aria no-bf no-blake2 no-camellia no-cast no-cmac no-ec2m no-gost no-idea no-md4 no-mdc2 no-ocb \
    no-rc2 no-rc4 no-rmd160 no-seed no-siphash no-siv no-slh-dsa no-sm2 no-sm3 no-sm4 no-whirlpool
make -j "$jobs" build_libs
make install_dev
