#include "api/http_natives.h"

bool library_add_http(Library *library) {
    library_add_class(library, &request_class);
    library_add_class(library, &response_class);
    return library_add_table(library, &request_natives) && library_add_table(library, &sending_natives) &&
           library_add_table(library, &response_natives) && library_add_table(library, &cookie_natives);
}
