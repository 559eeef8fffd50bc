extern "C" {
#include "suite/toml.h"

#include "suite/toml_depth.h"
}

#include <algorithm>
#include <cstdlib>
#include <new>
#include <vector>

// toml++ lists the tables that it has opened and searches those lists from the front, which is quadratic
// when each of many tests has `[[test.cases]]` or dotted keys. What it seeks is among the first entries or
// the last, so these overloads of its search work inward from both ends.
namespace toml {
inline namespace v3 {
class array;
class table;

namespace impl {
template <typename Node> using ListIterator = typename std::vector<Node *>::iterator;

template <typename Node>
Node **find_from_both_ends(ListIterator<Node> first, ListIterator<Node> end, Node *wanted) {
    for (; first < end; ++first) {
        if (*first == wanted)
            return &*first;
        if (*--end == wanted)
            return &*end;
    }
    return nullptr;
}

inline array **find(ListIterator<array> first, ListIterator<array> end, array *wanted) {
    return find_from_both_ends(first, end, wanted);
}

inline table **find(ListIterator<table> first, ListIterator<table> end, table *wanted) {
    return find_from_both_ends(first, end, wanted);
}
} // namespace impl
} // namespace v3
} // namespace toml

// Past what the scan lets through, so that too deep a document always gets the same message.
#define TOML_MAX_NESTED_VALUES (TOML_SCAN_DEPTH + 2)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

namespace {

struct Conversion {
    Arena *arena;
    Position *where;
    Buffer *error;
};

Position position_of(const toml::source_region &region) {
    return Position{region.begin.line, region.begin.column};
}

bool fail_too_deep(const Conversion &conversion, Position position) {
    *conversion.where = position;
    return fail_with(conversion.error, "nested more than %d levels deep", TOML_DEPTH_LIMIT);
}

bool copy_text(const Conversion &conversion, std::string_view view, Text *text) {
    *text = arena_text(conversion.arena, Text{view.data(), view.size()});
    return text->bytes != nullptr || fail_out_of_memory(conversion.error);
}

void add_date(Buffer *out, const toml::date &date) {
    buffer_printf(out, "%04d-%02d-%02d", date.year, date.month, date.day);
}

void add_time(Buffer *out, const toml::time &time) {
    buffer_printf(out, "%02d:%02d:%02d", time.hour, time.minute, time.second);
    if (time.nanosecond != 0) {
        int digits = 9;
        uint32_t fraction = time.nanosecond;
        for (; fraction % 10 == 0; fraction /= 10)
            digits--;
        buffer_printf(out, ".%0*u", digits, fraction);
    }
}

void add_date_time(Buffer *out, const toml::date_time &moment) {
    add_date(out, moment.date);
    buffer_add_byte(out, 'T');
    add_time(out, moment.time);
    if (!moment.offset.has_value())
        return;
    int minutes = moment.offset->minutes;
    if (minutes == 0)
        buffer_add_byte(out, 'Z');
    else
        buffer_printf(out, "%c%02d:%02d", minutes < 0 ? '-' : '+', abs(minutes) / 60, abs(minutes) % 60);
}

bool convert_moment(const Conversion &conversion, const toml::node &node, Data *data) {
    Buffer text = {};
    if (node.is_date())
        add_date(&text, node.as_date()->get());
    else if (node.is_time())
        add_time(&text, node.as_time()->get());
    else
        add_date_time(&text, node.as_date_time()->get());
    data->type = DATA_STRING;
    bool ok = text.failed ? fail_out_of_memory(conversion.error)
                          : copy_text(conversion, {text.bytes, text.length}, &data->text);
    buffer_free(&text);
    return ok;
}

bool convert(const Conversion &conversion, const toml::node &node, int depth, Data *data);

bool convert_array(const Conversion &conversion, const toml::array &array, int depth, Data *data) {
    Data *items = ARENA_NEW(conversion.arena, Data, array.size());
    if (conversion.arena->failed)
        return fail_out_of_memory(conversion.error);
    data->type = DATA_ARRAY;
    data->array = {items, array.size()};
    for (const toml::node &item : array)
        if (!convert(conversion, item, depth + 1, items++))
            return false;
    return true;
}

bool written_earlier(const DataMember &left, const DataMember &right) {
    return left.position.line != right.position.line ? left.position.line < right.position.line
                                                     : left.position.column < right.position.column;
}

bool convert_table(const Conversion &conversion, const toml::table &table, int depth, Data *data) {
    DataMember *members = ARENA_NEW(conversion.arena, DataMember, table.size());
    if (conversion.arena->failed)
        return fail_out_of_memory(conversion.error);
    data->type = DATA_TABLE;
    data->table = {members, table.size()};
    DataMember *member = members;
    for (auto &&[key, value] : table) {
        member->position = position_of(key.source());
        if (!copy_text(conversion, key.str(), &member->key) ||
            !convert(conversion, value, depth + 1, &member->value))
            return false;
        member++;
    }
    std::sort(members, member, written_earlier);
    return true;
}

bool convert(const Conversion &conversion, const toml::node &node, int depth, Data *data) {
    data->position = position_of(node.source());
    if (depth > TOML_DEPTH_LIMIT && !node.is_value())
        return fail_too_deep(conversion, data->position);
    switch (node.type()) {
    case toml::node_type::table:
        return convert_table(conversion, *node.as_table(), depth, data);
    case toml::node_type::array:
        return convert_array(conversion, *node.as_array(), depth, data);
    case toml::node_type::string:
        data->type = DATA_STRING;
        return copy_text(conversion, node.as_string()->get(), &data->text);
    case toml::node_type::integer:
        data->type = DATA_INTEGER;
        data->integer = node.as_integer()->get();
        return true;
    case toml::node_type::floating_point:
        data->type = DATA_FLOAT;
        data->number = node.as_floating_point()->get();
        return true;
    case toml::node_type::boolean:
        data->type = DATA_BOOL;
        data->boolean = node.as_boolean()->get();
        return true;
    default:
        return convert_moment(conversion, node, data);
    }
}

bool fail_invalid(const Conversion &conversion, const toml::parse_error &problem) {
    Text cause = {problem.description().data(), problem.description().size()};
    Text preamble = text_of("Error while parsing ");
    if (text_starts_with(cause, preamble))
        cause = text_slice(cause, preamble.length, cause.length);
    *conversion.where = position_of(problem.source());
    return fail_with(conversion.error, "invalid TOML: %.*s", TEXT_ARGUMENTS(cause));
}

} // namespace

bool data_from_toml(Arena *arena, Text source, Data *data, Position *where, Buffer *error) {
    const Conversion conversion = {arena, where, error};
    *where = Position{};
    size_t too_deep = toml_find_deep_nesting(source);
    if (too_deep != TEXT_NOT_FOUND)
        return fail_too_deep(conversion, position_at(source, too_deep));
    // Syntax errors come back as results. The one exception that can arise is the standard library's.
    try {
        const toml::parse_result result = toml::parse(std::string_view(source.bytes, source.length));
        return result ? convert(conversion, result.table(), 0, data)
                      : fail_invalid(conversion, result.error());
    } catch (const std::bad_alloc &) {
        return fail_out_of_memory(error);
    }
}
