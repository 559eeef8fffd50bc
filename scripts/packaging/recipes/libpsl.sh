# shellcheck shell=sh disable=SC2034,SC2154
# The list is built in. snag gives it names in ASCII alone, so it needs no library for international ones.
IFS=. read -r major minor patch <<END
$version
END
number=$(printf '0x%02x%02x%02x' "$major" "$minor" "$patch")
sed "s/@LIBPSL_VERSION@/$version/; s/@LIBPSL_VERSION_NUMBER@/$number/; s/@LIBPSL_VERSION_MAJOR@/$major/
    s/@LIBPSL_VERSION_MINOR@/$minor/; s/@LIBPSL_VERSION_PATCH@/$patch/" include/libpsl.h.in >"$prefix/include/libpsl.h"
"$python" src/psl-make-dafsa --output-format=cxx+ "$prefix/share/publicsuffix/public_suffix_list.dat" src/suffixes_dafsa.h
printf '#define PACKAGE_VERSION "%s"\n' "$version" >src/config.h

options="-Isrc -D_GNU_SOURCE -DHAVE_CONFIG_H -DHAVE_STRINGS_H -DHAVE_ALLOCA_H -DENABLE_BUILTIN"
options="$options -Werror=implicit-function-declaration"
archive psl src/psl.c src/lookup_string_in_fixed_set.c
describe libpsl -lpsl
