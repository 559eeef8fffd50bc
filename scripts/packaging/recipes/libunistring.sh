# shellcheck shell=sh disable=SC2034,SC2154
# libidn2 needs it. Without a namespace of its own for gnulib's names, each file is compiled once and not twice.
configure_static --disable-namespacing
# Debian patches Makefile.am, for systems without glibc. Make must not run the autotools again for that.
make -j "$jobs" -C lib install ACLOCAL=: AUTOCONF=: AUTOHEADER=: AUTOMAKE=:
