#include "contract/generate/safety.h"

#include "base/path.h"
#include "base/utf8.h"
#include "contract/generate/addresses.h"
#include "contract/generate/names.h"
#include "contract/generate/patterns.h"
#include "contract/generate/relations.h"

#define MARK_PREFIX TEXT("snag")

enum {
    LEAST_ABSENT_NUMBER = 1900000000, // far past any counter, and still an int32
    DISTINCT_SAMPLES = 8,
};

// Which operations are sent

bool safety_learn_names(SafetyRules *rules, const Description *description) {
    for (size_t index = 0; index < description->operations.count; index++) {
        Text rest = description->operations.items[index]->path;
        for (Text before, name; path_take_parameter(&rest, &before, &name);)
            if (!table_put(&rules->path_names, name, rules))
                return false;
    }
    return true;
}

// The last path parameter that is no mere choice, or NULL.
static const RequestInput *last_id(const Target *target) {
    for (size_t index = target->path_input_count; index-- > 0;)
        if (!input_is_choice(&target->inputs[index]))
            return &target->inputs[index];
    return NULL;
}

// As in `PUT /pet`, where the body says which of those that `POST /pet` made. `PUT /me` may have an `id` too.
static bool takes_id_in_body(const Target *target) {
    const Content *content = draft_content(target, NULL);
    return content && schema_named_property(content->schema, TEXT("id")) &&
           operation_on_path(target->description, "POST", target->operation->path);
}

// The plural is another matter: `POST /resets` makes one.
static bool is_verb_of_removal(Text word) {
    static const char *const verbs[] = {"clear",   "cleanup", "delete",   "destroy", "drop",     "erase",
                                        "flush",   "logout",  "prune",    "purge",   "remove",   "reset",
                                        "restart", "revoke",  "shutdown", "signout", "truncate", "wipe"};
    for (size_t index = 0; index < COUNT_OF(verbs); index++)
        if (names_are_alike(word, text_of(verbs[index])))
            return true;
    return false;
}

// Whether the path ends in an action that does a DELETE's work, as `/admin/reset` and `/users:deleteAll` do.
// A read must be called just that, since `GET /reset-status` only looks.
static bool is_named_for_removal(const Operation *operation) {
    static const char *const passwords[] = {"password", NULL};
    Text path = text_slice(operation->path, 0, strcspn(operation->path.bytes, "?#"));
    path = path_without_last_slashes(path);
    size_t start = path.length;
    while (start > 0 && !strchr("/}", path.bytes[start - 1]))
        start--;
    Text action = text_slice(path, start, path.length);

    bool has_verb = is_verb_of_removal(action);
    for (; !has_verb && operation_writes(operation) && action.length > 0;
         action = name_before_last_word(action))
        has_verb = is_verb_of_removal(name_last_word(action));
    // A reset of a password is for the address in its body, which leads nowhere.
    return has_verb && !name_has_word_among(path, passwords);
}

const char *safety_refusal(const SafetyRules *rules, const Target *target) {
    const Operation *operation = target->operation;
    bool writes = operation_writes(operation);
    if (writes && !rules->allows_writes && rules->settings->writes == WRITES_FORBIDDEN)
        return "it writes, and `generate` has `writes = false`";
    if (writes && !rules->allows_writes)
        return "it writes, and snag did not start this service; to send it, set `writes = true` in "
               "`generate`";
    if (generate_names_exactly(rules->settings, operation->name))
        return NULL;

    const RequestInput *id = last_id(target);
    bool is_at_fixed = id && data_member(rules->fixed, id->parameter.name);
    bool deletes = text_is(operation->method, "DELETE");
    if (deletes && !id)
        return "this DELETE takes no id; to send it, name it exactly in `include`";
    if (deletes && is_at_fixed)
        return "this DELETE would remove something that `values` names; to send it, name it exactly in "
               "`include`";
    // A read takes its ids from lists, so none of them is the run's own.
    bool is_at_own = writes && id && !is_at_fixed;
    if (!is_at_own && is_named_for_removal(operation))
        return "by its path it removes or ends something that the run did not create; to send it, name it "
               "exactly in `include`";
    bool replaces = text_is(operation->method, "PUT") || text_is(operation->method, "PATCH");
    if (replaces && !id && !takes_id_in_body(target))
        return "it takes no id, so it would change something that the run did not create; to send it, name "
               "it exactly in `include`";
    return NULL;
}

// Ids that name nothing

bool text_is_marked(Text text) {
    return text.length >= MARK_LENGTH && text_starts_with(text, MARK_PREFIX);
}

static Data marked(Maker *maker, Text text) {
    Text rest = text_slice(text, utf8_offset(text, MARK_LENGTH), text.length);
    // A short text would lose all that makes it odd.
    if (rest.length == 0 && utf8_count(text) < text.length)
        rest = text;
    Text letters = random_letters(maker->arena, maker->chance, MARK_LETTERS);
    return tree_string(ARENA_JOIN(maker->arena, MARK_PREFIX, letters, rest));
}

static bool absent_number(Maker *maker, const Shape *shape, Data *id) {
    IntegerRange range = shape_integers(shape);
    int64_t least = range.least > LEAST_ABSENT_NUMBER ? range.least : LEAST_ABSENT_NUMBER;
    if (range.most < least)
        return false;
    int64_t width = range.most - least < INT32_MAX - LEAST_ABSENT_NUMBER ? range.most - least
                                                                         : INT32_MAX - LEAST_ABSENT_NUMBER;
    *id = tree_integer(least + (int64_t)chance_below(maker->chance, (size_t)width + 1));
    return true;
}

// `^(staging|production)$` has long samples too, so the pattern must show that it has many.
static bool absent_by_pattern(Maker *maker, const DocumentNode *schema, Text pattern, Data *id) {
    Data samples = {DATA_TABLE};
    for (int tries = 0; tries < 10 * DISTINCT_SAMPLES && samples.table.count < DISTINCT_SAMPLES; tries++) {
        Buffer sample = {0};
        buffer_add_pattern_sample(&sample, maker->chance, pattern, 24);
        *id = tree_string(arena_take_text(maker->arena, &sample));
        Text digits = id->text;
        bool is_number = take_digits(&digits).length == id->text.length;
        bool is_long =
            is_number ? id->text.length >= 10 && id->text.bytes[0] != '0' : id->text.length >= MARK_LETTERS;
        if (!is_long || !value_fits(schema, id))
            continue;
        if (data_member(&samples, id->text))
            return false;
        samples = tree_with_member(maker->arena, samples, id->text, id);
    }
    return samples.table.count == DISTINCT_SAMPLES;
}

static bool absent_string(Maker *maker, const DocumentNode *schema, const Shape *shape, Text name, Data *id) {
    AddressKind kind = address_kind(name, shape->format);
    size_t length = shape->length.least < MADE_LENGTH_LIMIT ? shape->length.least : 0;
    size_t short_length = shape->length.most < MARK_LENGTH ? shape->length.most : MARK_LENGTH;
    Data number = tree_integer(LEAST_ABSENT_NUMBER + (int64_t)chance_below(maker->chance, 200000000));
    const Data candidates[] = {
        kind ? tree_string(address_make(maker->arena, maker->chance, kind))
             : marked(maker, random_letters(maker->arena, maker->chance, length)),
        tree_string(random_uuid(maker->arena, maker->chance)),
        tree_string(tree_text(maker->arena, &number)),
        tree_string(random_letters(maker->arena, maker->chance, short_length)),
    };
    for (size_t index = 0; index < COUNT_OF(candidates); index++) {
        *id = candidates[index];
        if (id->text.length >= MARK_LETTERS && value_fits(schema, id))
            return true;
    }
    return shape->pattern.length > 0 && absent_by_pattern(maker, schema, shape->pattern, id);
}

bool id_make_absent(Maker *maker, const DocumentNode *schema, Text name, Data *id) {
    Shape shape;
    shape_gather(&shape, schema, NULL);
    unsigned type = shape_usual_type(&shape);
    if (shape.choices.count > 0)
        return false;
    if (type & SCHEMA_NUMBER)
        return absent_number(maker, &shape, id);
    return type == SCHEMA_STRING && absent_string(maker, schema, &shape, name, id);
}

// Making values safe

typedef struct {
    Maker *maker;
    const SafetyRules *rules;
    Aim aim;
    bool writes;
} Guard;

// One value of a draft.
typedef struct {
    const DocumentNode *schema;
    Text name;         // an item has that of its array
    const Data *known; // a real id for it, or NULL
    bool is_reference;
    bool is_body; // the whole of it
} Field;

static bool is_reference(const Guard *guard, Text name) {
    static const char *const names[] = {"user", "username", "owner", "login", "slug", NULL};
    if (!guard->writes)
        return false;
    return name_is_of_id(name) || table_get(&guard->rules->path_names, name) || word_is_among(name, names) ||
           (guard->aim.marks_names && names_are_alike(name_last_word(name), TEXT("name")));
}

static bool is_absent_number(const Data *value) {
    if (value->type == DATA_BIG_INTEGER)
        return text_is(value->text, "9223372036854775808");
    int64_t number = value->type == DATA_INTEGER ? value->integer : 0;
    return (number >= LEAST_ABSENT_NUMBER && number <= INT32_MAX + INT64_C(1)) || number == INT64_MAX;
}

// False if it has to be left out.
static bool guard_reference(const Guard *guard, const Field *field, const Shape *shape, Data *value) {
    bool is_text = value->type == DATA_STRING;
    if (value->type == DATA_NULL || is_absent_number(value) || (is_text && value->text.length == 0))
        return true;
    // A choice names a kind of thing, unless it is called an id.
    bool is_choice = shape->choices.count > 0 || shape->types == SCHEMA_BOOLEAN;
    if (is_choice && !name_is_of_id(field->name) && value_fits(field->schema, value))
        return true;
    if (field->known && !(is_text && text_is_marked(value->text))) {
        *value = *field->known;
        return true;
    }

    // Whatever the new value is, it keeps the verdict of the old, if it can.
    bool was_valid = value_fits(field->schema, value);
    if (is_text) {
        *value = marked(guard->maker, value->text);
        if (!was_valid || value_fits(field->schema, value))
            return true;
    } else if (!was_valid && !(shape->types & SCHEMA_NUMBER)) {
        *value = tree_integer(INT32_MAX);
        return true;
    }
    return id_make_absent(guard->maker, field->schema, field->name, value);
}

static bool guard_value(const Guard *guard, const Field *field, Data *value);

static Field field_of_child(const Guard *guard, const Field *field, const Data *tree, size_t index) {
    if (tree->type == DATA_ARRAY)
        return (Field){schema_item(field->schema, index), field->name, field->known, field->is_reference};
    Text name = tree->table.members[index].key;
    Field child = {schema_property(field->schema, name), name, .is_reference = is_reference(guard, name)};
    if (field->is_body && guard->writes)
        child.known = data_member(guard->aim.known, ARENA_JOIN(guard->maker->arena, DRAFT_BODY, name));
    child.is_reference |= child.known != NULL;
    return child;
}

static void guard_children(const Guard *guard, const Field *field, Data *tree) {
    size_t count = tree_count(tree);
    if (count == 0)
        return;
    // Setting a child to itself gives a copy, which is then changed in place.
    *tree = tree_with_child(guard->maker->arena, *tree, 0, tree_child(tree, 0));
    for (size_t index = count; index-- > 0 && !guard->maker->arena->failed;) {
        Field child = field_of_child(guard, field, tree, index);
        Data *value = (Data *)tree_child(tree, index);
        bool is_property = field->is_body && tree->type == DATA_TABLE;
        const Data *fixed = is_property ? data_member(guard->rules->fixed, child.name) : NULL;
        if (fixed)
            *value = *fixed;
        else if (text_is(child.name, "_method") || !guard_value(guard, &child, value))
            *tree = tree_with_child(guard->maker->arena, *tree, index, NULL);
    }
}

static bool is_listed(const Shape *shape, const Data *value) {
    for (size_t index = 0; index < shape->choices.count; index++)
        if (trees_are_equal(&shape->choices.items[index], value))
            return true;
    return false;
}

// False if it has to be left out.
static bool guard_value(const Guard *guard, const Field *field, Data *value) {
    if (tree_is_container(value)) {
        guard_children(guard, field, value);
        return true;
    }
    Shape shape;
    shape_gather(&shape, field->schema, NULL);
    if (field->is_reference && !guard_reference(guard, field, &shape, value))
        return false;
    if (is_listed(&shape, value) || trees_are_equal(value, field->known))
        return true;

    // A service that is lax about types would take 7 or `true` for a host, and 7 is 0.0.0.7.
    AddressKind kind = address_kind(field->name, shape.format);
    bool is_for_text = shape_usual_type(&shape) == SCHEMA_STRING;
    if (value->type == DATA_STRING)
        *value =
            tree_string(address_defuse(guard->maker->arena, is_for_text ? kind : ADDRESS_NONE, value->text));
    else if (kind != ADDRESS_NONE && is_for_text && value->type != DATA_NULL)
        *value = (Data){DATA_ARRAY};
    return true;
}

// False if the request must not be sent.
static bool guard_path_input(const Guard *guard, const RequestInput *input, const Data *given, Data *value) {
    Field field = {input_schema(input), input->parameter.name, .is_reference = guard->writes};
    const Data *known = data_member(guard->aim.known, input->key);
    if (!given && known) {
        *value = *known;
        return true;
    }
    // An object with none of its optional properties would leave its segment empty.
    Maker full = {guard->maker->arena, guard->maker->chance, MANNER_FULL};
    if (given)
        *value = *given;
    else if (!value_make(&full, field.schema, field.name, value))
        return false;

    // In a path these are the text "null" or "a,b", which may well name something.
    bool is_list = value->type == DATA_ARRAY && schema_item(field.schema, 0);
    if (guard->writes && !is_list && (value->type == DATA_NULL || tree_is_container(value)))
        return false;
    return guard_value(guard, &field, value);
}

static bool guard_input(const Guard *guard, const RequestInput *input, const Data *draft, Data *safe) {
    Text name = input->parameter.name;
    const Data *given = data_member(draft, input->key);
    const Data *fixed = data_member(guard->rules->fixed, name);
    Data value = given ? *given : (Data){0};
    bool is_present = given && !input->is_credential;

    if (guard->aim.is_at_own && input->parameter.location == IN_PATH) {
        const Data *own = data_member(guard->aim.known, input->key);
        if (!own)
            return false;
        value = *own;
        is_present = true;
    } else if (fixed) {
        value = *fixed;
        is_present = true;
    } else if (input->parameter.location == IN_PATH) {
        if (!guard_path_input(guard, input, given, &value))
            return false;
        is_present = true;
    } else if (is_present) {
        const Data *known = data_member(guard->aim.known, input->key);
        is_present =
            guard_value(guard, &(Field){input_schema(input), name, known, is_reference(guard, name)}, &value);
    }
    if (is_present)
        *safe = tree_with_member(guard->maker->arena, *safe, input->key, &value);
    return true;
}

// With no id, a service may take the write to be for the caller's own row, or for all.
static bool add_body_id(const Guard *guard, const Target *target, const Content *content, Data *body) {
    bool replaces = text_is(target->operation->method, "PUT") || text_is(target->operation->method, "PATCH");
    if (!replaces || last_id(target) || !takes_id_in_body(target))
        return true;
    const Data *id = data_get(body, "id");
    bool is_usable = id && (id->type == DATA_INTEGER || (id->type == DATA_STRING && id->text.length > 0));
    if (is_usable || body->type != DATA_TABLE)
        return is_usable;

    Data absent;
    const Data *known = data_member(guard->rules->fixed, TEXT("id"));
    if (!known)
        known = data_member(guard->aim.known, TEXT("bid"));
    if (!known &&
        !id_make_absent(guard->maker, schema_property(content->schema, TEXT("id")), TEXT("id"), &absent))
        return false;
    *body = tree_with_member(guard->maker->arena, *body, TEXT("id"), known ? known : &absent);
    return true;
}

static bool guard_body(const Guard *guard, const Target *target, const Data *draft, Data *safe) {
    const Content *content = draft_content(target, draft);
    Arena *arena = guard->maker->arena;
    const Data *given = data_member(draft, DRAFT_BODY);
    const Data *malformed = data_member(draft, DRAFT_MALFORMED);
    *safe = tree_with_member(arena, *safe, DRAFT_CONTENT, data_member(draft, DRAFT_CONTENT));
    *safe = tree_with_member(arena, *safe, DRAFT_MALFORMED, malformed);
    if (!content)
        return true;

    // A write whose body is only numbers, such as `[1, 2]`, may mean them as ids.
    Data body = given && !malformed ? *given : (Data){DATA_NULL};
    const Data *first = body.type == DATA_ARRAY && body.array.count > 0 ? &body.array.items[0] : NULL;
    Field field = {content->schema, TEXT(""), .is_body = true};
    field.is_reference =
        guard->writes && first && (schema_types(schema_item(content->schema, 0)) == SCHEMA_INTEGER);
    if (!guard_value(guard, &field, &body) || !add_body_id(guard, target, content, &body))
        return false;
    if (given)
        *safe = tree_with_member(arena, *safe, DRAFT_BODY, &body);
    return true;
}

bool draft_make_safe(Maker *maker, const SafetyRules *rules, const Target *target, Aim aim, Data *draft) {
    Guard guard = {maker, rules, aim, operation_writes(target->operation)};
    if (aim.is_at_own ? guard.writes && !rules->allows_writes : safety_refusal(rules, target) != NULL)
        return false;
    Data safe = {DATA_TABLE};
    for (size_t index = 0; index < target->input_count; index++)
        if (!guard_input(&guard, &target->inputs[index], draft, &safe))
            return false;
    if (!guard_body(&guard, target, draft, &safe))
        return false;
    *draft = safe;
    return !maker->arena->failed;
}
