// The classes and the tables of natives that snag adds, a file each.
#pragma once

#include "session/runtime.h"

// For runtime_create. False when memory runs out.
MUST_USE bool library_add_snag_natives(Library *library);
// Adds the Markdown reference of every native.
void natives_write_reference(Runtime *runtime, Buffer *out);
// Goes through every row of that reference.
typedef void NativeVisitor(const Native *row, void *context);
void natives_visit(Runtime *runtime, NativeVisitor *visit, void *context);

enum { TYPE_REQUEST = TYPE_HOST, TYPE_RESPONSE, TYPE_PATTERN, TYPE_LISTENER, TYPE_RECEIVED, TYPE_WEBSOCKET };

extern const HostClass request_class;
extern const HostClass response_class;
extern const HostClass pattern_class;
extern const HostClass listener_class;
extern const HostClass received_class;
extern const HostClass websocket_class;

extern const NativeTable request_natives;
extern const NativeTable defaults_natives;
extern const NativeTable sending_natives;
extern const NativeTable stream_natives;
extern const NativeTable response_natives;
extern const NativeTable cookie_natives;
extern const NativeTable response_assertion_natives;
extern const NativeTable assertion_natives;
extern const NativeTable pattern_natives;
extern const NativeTable schema_natives;
extern const NativeTable snapshot_natives;
extern const NativeTable field_natives;
extern const NativeTable query_natives;
extern const NativeTable control_natives;
extern const NativeTable cached_natives;
extern const NativeTable list_natives;
extern const NativeTable regex_natives;
extern const NativeTable encoding_natives;
extern const NativeTable hash_natives;
extern const NativeTable jwt_natives;
extern const NativeTable url_natives;
extern const NativeTable time_natives;
extern const NativeTable environment_natives;
extern const NativeTable command_natives;
extern const NativeTable listener_natives;
extern const NativeTable received_natives;
extern const NativeTable websocket_natives;
