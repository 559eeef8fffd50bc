// Three walks over a Shape, in this order: writing, reading and copying.
//
// A member is reached by its offset and cast to the type that its row names, and nothing checks that the two
// agree. Writing and reading both go by way of Data, so that what is empty, null or of the wrong type is
// decided once for each kind of JSON value, and not for each FieldType.

#include "outcome/record.h"

#include "outcome/coverage.h"

#include <limits.h>

// The structs of a FIELD_OBJECTS. Their pointer is of a type unknown here, so it is moved as bytes.
typedef struct {
    char *items;
    size_t count;
} Objects;

static Objects objects_of(const Field *field, const char *record) {
    Objects objects;
    memcpy((void *)&objects.items, record + field->offset, sizeof objects.items);
    memcpy(&objects.count, record + field->count_offset, sizeof objects.count);
    return objects;
}

static void set_objects(const Field *field, char *record, Objects objects) {
    memcpy(record + field->offset, (const void *)&objects.items, sizeof objects.items);
    memcpy(record + field->count_offset, &objects.count, sizeof objects.count);
}

static Data integer_data(int64_t integer) {
    return (Data){.type = DATA_INTEGER, .integer = integer};
}

static Data text_data(Text text) {
    return (Data){.type = text.bytes ? DATA_STRING : DATA_NULL, .text = text};
}

static Data array_data(size_t count) {
    return (Data){.type = DATA_ARRAY, .array.count = count};
}

// What the field is in JSON. Of an array only the count is filled in, and of an object nothing.
static Data value_of(const Field *field, const char *record) {
    const void *member = record + field->offset;
    switch (field->type) {
    case FIELD_BOOL:
        return (Data){.type = DATA_BOOL, .boolean = *(const bool *)member};
    case FIELD_INT:
        return integer_data(*(const int *)member);
    case FIELD_UINT32:
        return integer_data(*(const uint32_t *)member);
    case FIELD_INT64:
        return integer_data(*(const int64_t *)member);
    case FIELD_SIZE:
        return integer_data((int64_t) * (const size_t *)member);
    case FIELD_NUMBER:
        return (Data){.type = DATA_FLOAT, .number = *(const double *)member};
    case FIELD_STATUS:
        return text_data(text_of(status_name(*(const Status *)member)));
    case FIELD_STAGE:
        return text_data(text_of(stage_name(*(const Stage *)member)));
    case FIELD_TEXT: {
        const Text *text = member;
        return text_data(text->bytes ? *text : TEXT(""));
    }
    case FIELD_NULLABLE_TEXT:
        return text_data(*(const Text *)member);
    case FIELD_STRING: {
        const char *string = *(const char *const *)member;
        return text_data(string ? text_of(string) : (Text){0});
    }
    case FIELD_LINES:
        return array_data(((const Lines *)member)->count);
    case FIELD_STRINGS:
        return array_data(((const Strings *)member)->count);
    case FIELD_OBJECTS:
        return array_data(objects_of(field, record).count);
    case FIELD_DERIVED:
        return field->derive(record);
    default:
        return (Data){.type = DATA_TABLE};
    }
}

static bool is_empty(const Data *value) {
    switch (value->type) {
    case DATA_BOOL:
        return !value->boolean;
    case DATA_INTEGER:
        return value->integer == 0;
    case DATA_STRING:
        return value->text.length == 0;
    case DATA_ARRAY:
        return value->array.count == 0;
    default:
        return value->type == DATA_NULL;
    }
}

static void write_object(const Shape *shape, const void *record, JsonWriter *writer, TextWriter *write_text) {
    json_open_object(writer);
    record_write(shape, record, writer, write_text);
    json_close_object(writer);
}

static void write_array(const Field *field, const char *record, size_t count, JsonWriter *writer,
                        TextWriter *write_text) {
    const void *member = record + field->offset;
    json_open_array(writer);
    for (size_t index = 0; index < count; index++) {
        if (field->type == FIELD_LINES) {
            write_text(writer, ((const Lines *)member)->items[index]);
        } else if (field->type == FIELD_STRINGS) {
            write_text(writer, text_of(((const Strings *)member)->items[index]));
        } else {
            const char *item = objects_of(field, record).items + (index * field->shape->size);
            write_object(field->shape, item, writer, write_text);
        }
    }
    json_close_array(writer);
}

static void write_counts(const Counts *counts, JsonWriter *writer) {
    json_open_object(writer);
    for (size_t index = 0; index < counts->count; index++) {
        json_write_key(writer, counts->items[index].name);
        json_write_integer(writer, (int64_t)counts->items[index].count);
    }
    json_close_object(writer);
}

static void write_field(const Field *field, const char *record, JsonWriter *writer, TextWriter *write_text) {
    Data value = value_of(field, record);
    bool empty = is_empty(&value);
    if (empty && (field->traits & FIELD_OMITTED_IF_EMPTY))
        return;

    bool applies = !field->applies || field->applies(record);
    if (!applies || (empty && (field->traits & FIELD_NULL_IF_EMPTY)))
        value.type = DATA_NULL;

    json_write_key(writer, text_of(field->key));
    if (value.type == DATA_BOOL)
        json_write_bool(writer, value.boolean);
    else if (value.type == DATA_INTEGER)
        json_write_integer(writer, value.integer);
    else if (value.type == DATA_FLOAT)
        json_write_float(writer, value.number);
    else if (field->type == FIELD_COUNTS)
        write_counts((const void *)(record + field->offset), writer);
    else if (value.type == DATA_STRING)
        write_text(writer, value.text);
    else if (value.type == DATA_ARRAY)
        write_array(field, record, value.array.count, writer, write_text);
    else if (value.type == DATA_TABLE)
        write_object(field->shape, record + field->offset, writer, write_text);
    else
        json_write_null(writer);
}

void record_write(const Shape *shape, const void *record, JsonWriter *writer, TextWriter *write_text) {
    for (const Field *field = shape->fields; field->type != FIELD_END; field++) {
        if (field->type == FIELD_INLINE)
            record_write(field->shape, (const char *)record + field->offset, writer, write_text);
        else
            write_field(field, record, writer, write_text);
    }
}

void record_refuse(RecordReader *reader, const char *format, ...) {
    if (reader->failed)
        return;
    reader->failed = true;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(reader->error, format, arguments);
    va_end(arguments);
}

const Data *record_get(RecordReader *reader, const Data *object, const char *key, DataType type) {
    const Data *value = data_get(object, key);
    if (!value || value->type == DATA_NULL)
        return NULL;
    if (value->type == type || (type == DATA_FLOAT && value->type == DATA_INTEGER))
        return value;
    record_refuse(reader, "`%s` must be %s, not %s", key, data_type_name(type), data_type_name(value->type));
    return NULL;
}

static void read_integer(const Field *field, void *member, int64_t integer, RecordReader *reader) {
    bool narrow = field->type == FIELD_INT || field->type == FIELD_UINT32;
    int64_t most = narrow ? INT_MAX : LARGEST_STORED_NUMBER;
    if (integer < 0 || integer > most)
        record_refuse(reader, "`%s` is out of range", field->key);
    else if (field->type == FIELD_INT)
        *(int *)member = (int)integer;
    else if (field->type == FIELD_UINT32)
        *(uint32_t *)member = (uint32_t)integer;
    else if (field->type == FIELD_SIZE)
        *(size_t *)member = (size_t)integer;
    else
        *(int64_t *)member = integer;
}

static Status read_status(Text name, RecordReader *reader) {
    for (int status = 0; status < STATUS_COUNT; status++)
        if (text_is(name, status_name((Status)status)))
            return (Status)status;
    record_refuse(reader, "`%s` is not a status", name.bytes);
    return STATUS_FAILED;
}

static Stage read_stage(Text name, RecordReader *reader) {
    for (Stage stage = STAGE_HARNESS; stage <= STAGE_AFTER_ALL; stage++)
        if (text_is(name, stage_name(stage)))
            return stage;
    record_refuse(reader, "`%s` is not a stage", name.bytes);
    return STAGE_HARNESS;
}

static void read_text(const Field *field, void *member, Text text, RecordReader *reader) {
    if (field->type == FIELD_STATUS)
        *(Status *)member = read_status(text, reader);
    else if (field->type == FIELD_STAGE)
        *(Stage *)member = read_stage(text, reader);
    else if (field->type == FIELD_STRING)
        *(const char **)member = text.bytes;
    else
        *(Text *)member = text;
}

static bool check_items(const Field *field, const Data *array, RecordReader *reader) {
    DataType type = field->type == FIELD_OBJECTS ? DATA_TABLE : DATA_STRING;
    for (size_t index = 0; index < array->array.count; index++) {
        if (array->array.items[index].type != type) {
            record_refuse(reader, "each item of `%s` must be %s", field->key, data_type_name(type));
            return false;
        }
    }
    return true;
}

// If there is no memory for the items, the member stays empty.
static void read_array(const Field *field, char *record, const Data *array, RecordReader *reader) {
    const Data *items = array->array.items;
    size_t count = array->array.count;
    if (count == 0 || !check_items(field, array, reader))
        return;

    void *member = record + field->offset;
    if (field->type == FIELD_LINES) {
        Text *lines = ARENA_NEW(reader->arena, Text, count);
        for (size_t index = 0; lines && index < count; index++)
            lines[index] = items[index].text;
        *(Lines *)member = (Lines){lines, lines ? count : 0};
    } else if (field->type == FIELD_STRINGS) {
        const char **strings = ARENA_NEW(reader->arena, const char *, count);
        for (size_t index = 0; strings && index < count; index++)
            strings[index] = items[index].text.bytes;
        *(Strings *)member = (Strings){strings, strings ? count : 0};
    } else {
        char *objects = arena_allocate(reader->arena, count, field->shape->size);
        for (size_t index = 0; objects && index < count; index++)
            record_read(field->shape, objects + (index * field->shape->size), &items[index], reader);
        set_objects(field, record, (Objects){objects, objects ? count : 0});
    }
}

static void read_counts(const Field *field, Counts *counts, const Data *object, RecordReader *reader) {
    counts->items = ARENA_NEW(reader->arena, Count, object->table.count);
    for (size_t index = 0; counts->items && index < object->table.count; index++) {
        const DataMember *member = &object->table.members[index];
        Count *count = &counts->items[counts->count++];
        count->name = member->key;
        if (member->value.type == DATA_INTEGER)
            read_integer(&(Field){field->key, FIELD_SIZE}, &count->count, member->value.integer, reader);
        else
            record_refuse(reader, "each value of `%s` must be an integer", field->key);
    }
}

static DataType stored_type(FieldType type) {
    static const DataType types[] = {
        [FIELD_BOOL] = DATA_BOOL,     [FIELD_INT] = DATA_INTEGER,          [FIELD_UINT32] = DATA_INTEGER,
        [FIELD_INT64] = DATA_INTEGER, [FIELD_SIZE] = DATA_INTEGER,         [FIELD_STATUS] = DATA_STRING,
        [FIELD_TEXT] = DATA_STRING,   [FIELD_NULLABLE_TEXT] = DATA_STRING, [FIELD_STRING] = DATA_STRING,
        [FIELD_LINES] = DATA_ARRAY,   [FIELD_STRINGS] = DATA_ARRAY,        [FIELD_OBJECT] = DATA_TABLE,
        [FIELD_OBJECTS] = DATA_ARRAY, [FIELD_NUMBER] = DATA_FLOAT,         [FIELD_COUNTS] = DATA_TABLE,
        [FIELD_STAGE] = DATA_STRING,
    };
    return types[type];
}

static void read_field(const Field *field, char *record, const Data *object, RecordReader *reader) {
    const Data *value = record_get(reader, object, field->key, stored_type(field->type));
    if (!value) {
        if (field->traits & FIELD_REQUIRED)
            record_refuse(reader, "`%s` is missing", field->key);
        return;
    }

    void *member = record + field->offset;
    if (field->type == FIELD_NUMBER)
        *(double *)member = value->type == DATA_FLOAT ? value->number : (double)value->integer;
    else if (field->type == FIELD_COUNTS)
        read_counts(field, member, value, reader);
    else if (value->type == DATA_BOOL)
        *(bool *)member = value->boolean;
    else if (value->type == DATA_INTEGER)
        read_integer(field, member, value->integer, reader);
    else if (value->type == DATA_STRING)
        read_text(field, member, value->text, reader);
    else if (value->type == DATA_ARRAY)
        read_array(field, record, value, reader);
    else
        record_read(field->shape, member, value, reader);
}

void record_read(const Shape *shape, void *record, const Data *object, RecordReader *reader) {
    for (const Field *field = shape->fields; field->type != FIELD_END; field++) {
        if (field->type == FIELD_INLINE)
            record_read(field->shape, (char *)record + field->offset, object, reader);
        else if (field->type != FIELD_DERIVED)
            read_field(field, record, object, reader);
    }
    if (shape->complete && !reader->failed)
        shape->complete(record, object);
}

static void copy_text(Text *text, Arena *arena) {
    if (text->bytes)
        *text = arena_text(arena, *text);
}

static void copy_string(const char **string, Arena *arena) {
    if (*string)
        *string = arena_string(arena, *string);
}

static void *copy_items(const void *items, size_t count, size_t size, Arena *arena) {
    return count ? arena_copy(arena, items, count, size) : NULL;
}

static void copy_lines(Lines *lines, Arena *arena) {
    lines->items = copy_items(lines->items, lines->count, sizeof(Text), arena);
    for (size_t index = 0; lines->items && index < lines->count; index++)
        copy_text(&lines->items[index], arena);
}

static void copy_strings(Strings *strings, Arena *arena) {
    const char **items =
        (const char **)copy_items((const void *)strings->items, strings->count, sizeof(char *), arena);
    for (size_t index = 0; items && index < strings->count; index++)
        copy_string(&items[index], arena);
    strings->items = items;
}

static void copy_counts(Counts *counts, Arena *arena) {
    counts->items = copy_items(counts->items, counts->count, sizeof(Count), arena);
    for (size_t index = 0; counts->items && index < counts->count; index++)
        copy_text(&counts->items[index].name, arena);
}

static void copy_objects(const Field *field, char *record, Arena *arena) {
    Objects objects = objects_of(field, record);
    objects.items = copy_items(objects.items, objects.count, field->shape->size, arena);
    for (size_t index = 0; objects.items && index < objects.count; index++)
        record_copy_into(field->shape, objects.items + (index * field->shape->size), arena);
    set_objects(field, record, objects);
}

void record_copy_into(const Shape *shape, void *record, Arena *arena) {
    for (const Field *field = shape->fields; field->type != FIELD_END; field++) {
        void *member = (char *)record + field->offset;
        if (field->type == FIELD_TEXT || field->type == FIELD_NULLABLE_TEXT)
            copy_text(member, arena);
        else if (field->type == FIELD_STRING)
            copy_string((const char **)member, arena);
        else if (field->type == FIELD_LINES)
            copy_lines(member, arena);
        else if (field->type == FIELD_STRINGS)
            copy_strings(member, arena);
        else if (field->type == FIELD_COUNTS)
            copy_counts(member, arena);
        else if (field->type == FIELD_INLINE || field->type == FIELD_OBJECT)
            record_copy_into(field->shape, member, arena);
        else if (field->type == FIELD_OBJECTS)
            copy_objects(field, record, arena);
    }
}
