// Builds Data from libyaml's events, in one pass and with no tree of libyaml's own.
//
// An alias is not expanded: it is a copy of one Data, which points at the same items as its anchor. Whoever
// walks the result does expand it, though, so the reader keeps count of the size and the depth that the
// document would have if it were written out, and refuses one in which either passes its limit.
#include "data/yaml.h"

#include "base/table.h"
#include "base/utf8.h"
#include "data/pending.h"
#include "data/yaml_scalar.h"

#include <yaml.h>

enum { BYTES_PER_VALUE = 32 };

typedef struct {
    Data data;
    Text written; // of a scalar, for an alias that stands as a key; else NULL bytes
    size_t size;
    int height; // how many levels of containers it has
    bool finished;
} Anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; // the latest
    Text source;
    Arena *arena;
    Buffer *error;
    PendingMembers pending;
    Arena scratch; // holds the anchors
    Table anchors;

    size_t written_size;
    size_t alias_size;
    int depth;
    int deepest; // since the innermost open anchor began
} Reader;

static bool read_value(Reader *reader, Data *data);

static Position position_of(yaml_mark_t mark) {
    return (Position){(uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static bool refuse_at(Reader *reader, Position position, const char *cause) {
    return fail_with(reader->error, "%s at line %u column %u", cause, position.line, position.column);
}

static bool refuse(Reader *reader, const char *cause) {
    return refuse_at(reader, position_of(reader->event.start_mark), cause);
}

static bool explain_parser(Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        return fail_out_of_memory(reader->error);
    if (parser->error == YAML_READER_ERROR)
        return refuse_at(reader, position_at(reader->source, parser->problem_offset), parser->problem);

    // Of a tab libyaml says only that it "cannot start any token". Its marks count characters.
    size_t offset = utf8_offset(reader->source, parser->problem_mark.index);
    if (text_starts_with(text_slice(reader->source, offset, reader->source.length), TEXT("\t")))
        return refuse_at(reader, position_of(parser->problem_mark), "a tab where YAML needs spaces");

    refuse_at(reader, position_of(parser->problem_mark), parser->problem);
    if (parser->context)
        fail_with(reader->error, ", %s from line %zu", parser->context, parser->context_mark.line + 1);
    return false;
}

static bool advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || explain_parser(reader);
}

static bool reach_depth(Reader *reader, int depth) {
    if (depth > reader->deepest)
        reader->deepest = depth;
    return depth <= YAML_DEPTH_LIMIT || refuse(reader, "nesting deeper than the limit of 512");
}

// Scalars

static Text scalar_text(const Reader *reader) {
    return (Text){(const char *)reader->event.data.scalar.value, reader->event.data.scalar.length};
}

static bool has_tag(const Reader *reader, const char *tag) {
    const char *written = (const char *)reader->event.data.scalar.tag;
    return written && strcmp(written, tag) == 0;
}

static bool is_bare(const Reader *reader) {
    return reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !reader->event.data.scalar.tag;
}

// One bit for each type that the scalar's tag allows. None if the tag makes it a string, as any unknown does.
static unsigned tagged_types(const Reader *reader) {
    unsigned integers = 1U << DATA_INTEGER | 1U << DATA_BIG_INTEGER;
    if (has_tag(reader, YAML_INT_TAG))
        return integers;
    if (has_tag(reader, YAML_FLOAT_TAG))
        return integers | 1U << DATA_FLOAT;
    if (has_tag(reader, YAML_BOOL_TAG))
        return 1U << DATA_BOOL;
    return has_tag(reader, YAML_NULL_TAG) ? 1U << DATA_NULL : 0;
}

static bool read_scalar(Reader *reader, Data *data) {
    Text text = scalar_text(reader);
    reader->written_size += text.length;
    unsigned types = tagged_types(reader);
    if (!types && !is_bare(reader)) {
        data->type = DATA_STRING;
        data->text = arena_text(reader->arena, text);
        return data->text.bytes || fail_out_of_memory(reader->error);
    }
    if (!yaml_type_scalar(reader->arena, text, data))
        return fail_out_of_memory(reader->error);
    return !types || (types & 1U << data->type) || refuse(reader, "a value that does not fit its tag");
}

// Aliases

// NULL on failure.
static const Anchor *follow_alias(Reader *reader) {
    const Anchor *anchor =
        table_get(&reader->anchors, text_of((const char *)reader->event.data.alias.anchor));
    if (!anchor || !anchor->finished) {
        refuse(reader, anchor ? "an alias inside its own anchor" : "an alias with no anchor before it");
        return NULL;
    }
    reader->alias_size += anchor->size;
    if (reader->alias_size > YAML_ALIAS_LIMIT) {
        refuse(reader, "aliases that stand for more than the limit of 32 MiB");
        return NULL;
    }
    return reach_depth(reader, reader->depth + anchor->height) ? anchor : NULL;
}

static const char *anchor_name(const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return (const char *)event->data.sequence_start.anchor;
    return (const char *)event->data.mapping_start.anchor;
}

// Containers

static bool read_key(Reader *reader, DataMember *member) {
    member->position = position_of(reader->event.start_mark);
    if (reader->event.type == YAML_SCALAR_EVENT) {
        Data anchored;
        if (anchor_name(&reader->event) && !read_value(reader, &anchored))
            return false;
        member->key = arena_text(reader->arena, scalar_text(reader));
        reader->written_size += member->key.length;
        return member->key.bytes || fail_out_of_memory(reader->error);
    }
    if (reader->event.type == YAML_ALIAS_EVENT) {
        const Anchor *anchor = follow_alias(reader);
        if (!anchor)
            return false;
        member->key = anchor->written;
    }
    return member->key.bytes || refuse(reader, "a key that is a list or a map");
}

// Adds the members of `source` whose keys are not taken yet.
static bool merge_table(Reader *reader, const Data *source, Table *taken) {
    if (source->type != DATA_TABLE)
        return refuse_at(reader, source->position, "a merge key whose value is not a map or a list of maps");
    for (size_t index = 0; index < source->table.count; index++) {
        DataMember *member = &source->table.members[index];
        // Of a key that the source itself repeats, the last must still count.
        const void *owner = table_get(taken, member->key);
        if (owner && owner != source)
            continue;
        if (!table_put(taken, member->key, (void *)source) || !LIST_PUSH(&reader->pending, *member))
            return fail_out_of_memory(reader->error);
    }
    return true;
}

// The map's own members, from `first` on, win over all merged ones, and an earlier source over a later.
static bool merge_sources(Reader *reader, size_t first, const Data *sources, size_t count) {
    Table taken = {0};
    bool merged = true;
    for (size_t index = first; merged && index < reader->pending.count; index++)
        merged =
            table_put(&taken, reader->pending.items[index].key, reader) || fail_out_of_memory(reader->error);

    for (size_t index = 0; merged && index < count; index++) {
        const Data *source = &sources[index];
        if (source->type != DATA_ARRAY) {
            merged = merge_table(reader, source, &taken);
            continue;
        }
        for (size_t item = 0; merged && item < source->array.count; item++)
            merged = merge_table(reader, &source->array.items[item], &taken);
    }
    table_free(&taken);
    return merged;
}

typedef LIST(Data) MergeSources;

static bool gather_members(Reader *reader, MergeSources *sources) {
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return true;
        bool is_merge = reader->event.type == YAML_SCALAR_EVENT && text_is(scalar_text(reader), "<<") &&
                        (is_bare(reader) || has_tag(reader, "tag:yaml.org,2002:merge"));
        DataMember member = {0};
        if (!read_key(reader, &member) || !advance(reader) || !read_value(reader, &member.value))
            return false;
        bool kept = is_merge ? LIST_PUSH(sources, member.value) : LIST_PUSH(&reader->pending, member);
        if (!kept)
            return fail_out_of_memory(reader->error);
    }
    return false;
}

static bool gather_merged_members(Reader *reader) {
    size_t first = reader->pending.count;
    MergeSources sources = {0};
    bool read = gather_members(reader, &sources);
    if (read && sources.count)
        read = merge_sources(reader, first, sources.items, sources.count);
    LIST_FREE(&sources);
    return read;
}

static bool gather_items(Reader *reader) {
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        DataMember item = {0};
        if (!read_value(reader, &item.value))
            return false;
        if (!LIST_PUSH(&reader->pending, item))
            return fail_out_of_memory(reader->error);
    }
    return false;
}

static bool read_container(Reader *reader, Data *data) {
    size_t first = reader->pending.count;
    DataType type = reader->event.type == YAML_SEQUENCE_START_EVENT ? DATA_ARRAY : DATA_TABLE;
    bool gathered = type == DATA_ARRAY ? gather_items(reader) : gather_merged_members(reader);
    if (!gathered)
        return false;
    return pending_make_container(&reader->pending, first, reader->arena, type, data) ||
           fail_out_of_memory(reader->error);
}

// Any value

static bool read_written(Reader *reader, Data *data) {
    *data = (Data){.position = position_of(reader->event.start_mark)};
    reader->written_size += BYTES_PER_VALUE;
    if (reader->event.type == YAML_SCALAR_EVENT)
        return read_scalar(reader, data);

    if (!reach_depth(reader, ++reader->depth))
        return false;
    bool read = read_container(reader, data);
    reader->depth--;
    return read;
}

static bool read_anchored(Reader *reader, const char *name, Data *data) {
    Anchor *anchor = ARENA_NEW(&reader->scratch, Anchor, 1);
    Text key = arena_text(&reader->scratch, text_of(name));
    if (!anchor || !key.bytes || !table_put(&reader->anchors, key, anchor))
        return fail_out_of_memory(reader->error);
    if (reader->event.type == YAML_SCALAR_EVENT) {
        anchor->written = arena_text(reader->arena, scalar_text(reader));
        if (!anchor->written.bytes)
            return fail_out_of_memory(reader->error);
    }

    size_t size_before = reader->written_size + reader->alias_size;
    int deepest_before = reader->deepest;
    reader->deepest = reader->depth;
    if (!read_written(reader, data))
        return false;

    anchor->data = *data;
    anchor->size = reader->written_size + reader->alias_size - size_before;
    anchor->height = reader->deepest - reader->depth;
    anchor->finished = true;
    return reach_depth(reader, deepest_before);
}

// Reads the value that the latest event begins.
static bool read_value(Reader *reader, Data *data) {
    if (reader->event.type == YAML_ALIAS_EVENT) {
        const Anchor *anchor = follow_alias(reader);
        if (anchor)
            *data = anchor->data;
        return anchor != NULL;
    }
    const char *name = anchor_name(&reader->event);
    return name ? read_anchored(reader, name, data) : read_written(reader, data);
}

static bool read_stream(Reader *reader, Data *data) {
    *data = (Data){.position = {1, 1}};
    bool has_document = false;
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;

        Position start = position_of(reader->event.start_mark);
        Data document = {0};
        if (!advance(reader) || !read_value(reader, &document))
            return false;
        // A stray `---` at either end of a file makes an empty document, in which nothing can be lost.
        if (document.type == DATA_NULL)
            continue;
        if (has_document)
            return refuse_at(reader, start, "a second document");
        has_document = true;
        *data = document;
    }
    return false;
}

bool data_from_yaml(Arena *arena, Text source, Data *data, Buffer *error) {
    Reader reader = {.source = utf8_without_byte_order_mark(source), .arena = arena, .error = error};
    if (!yaml_parser_initialize(&reader.parser))
        return fail_out_of_memory(error);
    const char *bytes = reader.source.length ? reader.source.bytes : "";
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)bytes, reader.source.length);

    bool read = read_stream(&reader, data);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    LIST_FREE(&reader.pending);
    table_free(&reader.anchors);
    arena_free(&reader.scratch);
    return read;
}
