// The natives that build and send requests, read responses and reach the cookie jar.
#pragma once

#include "lang/lang.h"

// Adds the classes Request and Response, and these tables. Call it before adding any other table that names
// those classes. False when memory runs out.
MUST_USE bool library_add_http(Library *library);

extern const HostClass request_class;
extern const HostClass response_class;
extern const NativeTable request_natives;
extern const NativeTable sending_natives;
extern const NativeTable response_natives;
extern const NativeTable cookie_natives;
