// The tables of natives besides those in http_natives.h, a file each.
#pragma once

#include "lang/lang.h"

extern const NativeTable response_assertion_natives;
extern const NativeTable assertion_natives;
extern const NativeTable pattern_natives;
extern const NativeTable snapshot_natives;
extern const NativeTable field_natives;
extern const NativeTable control_natives;
extern const NativeTable regex_natives;
extern const NativeTable encoding_natives;
extern const NativeTable environment_natives;
