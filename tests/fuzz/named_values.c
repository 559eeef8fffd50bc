// Learns from any text and masks it, as each kind of text in turn. Whatever is hidden lies inside the text.
#include "secrets/learning.h"
#include "secrets/masking.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text text = {(const char *)data, size};
    for (TextKind kind = TEXT_DATA; kind <= TEXT_LOG; kind++) {
        Secrets *secrets = secrets_create(&(SecretsOptions){0});
        Spans found = {0};
        if (!secrets || !secrets_learn_text(secrets, text, kind) || !secrets_learn_source(secrets, text) ||
            !secrets_add_inferred(secrets, TEXT("authorization"), text) ||
            !secrets_learn_headers(secrets, (Headers){&(Header){TEXT("set-cookie"), text}, 1}))
            abort();
        if (!secrets_learn_body(secrets, &(Message){.body = text}, 0))
            abort();
        secrets_find_hidden(secrets, text, kind, &found);
        for (size_t index = 0; index < found.list.count; index++)
            if (found.list.items[index].end > size)
                abort();
        spans_free(&found);
        secrets_destroy(secrets);
    }
    return 0;
}
