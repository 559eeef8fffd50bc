#include "suite/mentions.h"

#include "suite/manifest.h"

static bool descends_from(const Suite *suite, const Suite *ancestor) {
    while (suite && suite != ancestor)
        suite = suite->parent;
    return suite != NULL;
}

ScriptGroup catalog_scripts_of(Catalog *catalog, const Suite *suite) {
    ScriptGroup group = script_group_start(&catalog->inputs);
    for (size_t index = 0; index < catalog->loaded.count; index++) {
        const Manifest *manifest = catalog->loaded.items[index];
        const Suite *other = &manifest->suite;
        if (suite && !descends_from(other, suite) && !descends_from(suite, other))
            continue;

        script_group_add_hooks(&group, other->before_all);
        script_group_add_hooks(&group, other->after_all);
        script_group_add_each_hooks(&group, other);
        for (size_t test = 0; test < manifest->tests.count; test++)
            script_group_add_test(&group, manifest->tests.items[test]);
    }
    return group;
}

bool catalog_uses_name(Catalog *catalog, const Suite *suite, Text name, MentionKinds kinds) {
    for (size_t index = 0; index < catalog->loaded.count; index++) {
        const Suite *other = &catalog->loaded.items[index]->suite;
        if (suite && !descends_from(other, suite))
            continue;
        for (size_t secret = 0; secret < other->secrets.count; secret++)
            if (text_is(name, other->secrets.items[secret]))
                return true;
    }

    ScriptGroup group = catalog_scripts_of(catalog, suite);
    bool is_mentioned = script_group_mentions(&group, name, kinds);
    script_group_free(&group);
    return is_mentioned;
}
