# shellcheck shell=sh disable=SC2034,SC2154
archive gumbo src/*.c
cp src/gumbo.h src/tag_enum.h "$prefix/include"
describe gumbo -lgumbo
