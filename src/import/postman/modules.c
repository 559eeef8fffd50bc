// The Rhai modules in lib/, which are written beside the scripts that use them.
#include "import/postman/collection.h"

static const unsigned char javascript_source[] = {
#include "embedded/import/postman/lib/javascript.snag.inc"
};

static const unsigned char postman_source[] = {
#include "embedded/import/postman/lib/postman.snag.inc"
};

static const unsigned char chai_source[] = {
#include "embedded/import/postman/lib/chai.snag.inc"
};

static const unsigned char random_source[] = {
#include "embedded/import/postman/lib/random.snag.inc"
};

static const unsigned char dates_source[] = {
#include "embedded/import/postman/lib/dates.snag.inc"
};

static const unsigned char lodash_source[] = {
#include "embedded/import/postman/lib/lodash.snag.inc"
};

#define SOURCE(name) \
    { (const char *)name##_source, sizeof name##_source }

static const struct {
    const char *name;
    const char *prefix; // with which scripts call it
    Text source;
    bool is_always_needed; // by postman.snag, which every script imports
} modules[] = {
    {"postman", "pm::", SOURCE(postman), true},
    {"chai", "chai::", SOURCE(chai), true},
    {"javascript", "js::", SOURCE(javascript), true},
    {"random", "random::", SOURCE(random), true},
    {"dates", "dates::", SOURCE(dates)},
    {"lodash", "lodash::", SOURCE(lodash)},
};

void modules_write_imports(Import *import, Script *out, Text code) {
    for (size_t index = 0; index < COUNT_OF(modules); index++) {
        Text prefix = text_of(modules[index].prefix);
        bool is_used = text_find(code, prefix) != TEXT_NOT_FOUND;
        if (is_used || modules[index].is_always_needed)
            import_add_module(import, modules[index].name, modules[index].source);
        if (is_used)
            script_line(out, "import \"../lib/%s.snag\" as %.*s;", modules[index].name,
                        (int)prefix.length - 2, prefix.bytes);
    }
}
