#include "report/formats/contracts.h"

#include "base/dotted_path.h"

enum { MOST_CAUSES = 50, MOST_OPERATIONS_NAMED = 3 };

typedef struct {
    const ShownFinding *first;
    size_t tests;
    const Entry *last_test;
    Text operations[MOST_OPERATIONS_NAMED];
    size_t operation_count;
    bool has_more_operations;
} Group;

typedef struct {
    LIST(Group *) list;
    Table by_cause;
    Arena arena;
} Groups;

// One line of a schema may be broken under many operations and at many depths. Where there is no value to
// differ in, the message tells causes apart.
static Text cause_of(const ShownFinding *finding, Arena *arena) {
    if (finding->habit.length > 0)
        return finding->habit;
    Text last_name = TEXT("");
    Text rest = finding->at;
    uint64_t index;
    for (Text segment; dotted_path_next(&rest, &segment);)
        if (!dotted_path_index(segment, &index))
            last_name = segment;
    bool is_of_value =
        finding->at.length > 0 || text_is(finding->kind, "body") || text_is(finding->kind, "null");
    return ARENA_JOIN(arena, finding->kind, TEXT(" "), finding->place, TEXT(" "),
                      is_of_value ? last_name : finding->message);
}

static void add_operation(Group *group, Text operation) {
    for (size_t index = 0; index < group->operation_count; index++)
        if (text_equals(group->operations[index], operation))
            return;
    if (group->operation_count < MOST_OPERATIONS_NAMED)
        group->operations[group->operation_count++] = operation;
    else
        group->has_more_operations = true;
}

static bool add_to_group(Groups *groups, const Entry *entry, const ShownFinding *finding) {
    Text cause = cause_of(finding, &groups->arena);
    Group *group = cause.bytes ? table_get(&groups->by_cause, cause) : NULL;
    if (!group) {
        group = ARENA_NEW(&groups->arena, Group, 1);
        if (groups->arena.failed || !LIST_PUSH(&groups->list, group) ||
            !table_put(&groups->by_cause, cause, group))
            return false;
        group->first = finding;
    }
    if (group->last_test != entry)
        group->tests++;
    group->last_test = entry;
    add_operation(group, finding->operation);
    return true;
}

static void add_group(Buffer *out, const Group *group) {
    buffer_add_string(out, "\n  ");
    buffer_add_safe(out, group->first->kind);
    buffer_add_string(out, ": ");
    bool is_habit = group->first->habit.length > 0;
    buffer_add_safe(out, is_habit ? group->first->habit : group->first->message);
    if (!is_habit && group->first->place.length > 0) {
        buffer_add_string(out, "\n    described at ");
        buffer_add_safe(out, group->first->place);
    }
    buffer_printf(out, "\n    in %zu test%s, from ", group->tests, group->tests == 1 ? "" : "s");
    for (size_t index = 0; index < group->operation_count; index++) {
        buffer_add_string(out, index > 0 ? ", " : "");
        buffer_add_safe(out, group->operations[index]);
    }
    buffer_add_string(out, group->has_more_operations ? " and more\n" : "\n");
}

// Groups the nulls, or all the rest.
static bool group_findings(Groups *groups, const Scoreboard *scoreboard, bool of_nulls) {
    for (size_t index = 0; index < scoreboard->listed.count; index++) {
        const Entry *entry = scoreboard->listed.items[index];
        const Evidence *evidence = &entry->outcome.evidence;
        for (size_t place = 0; entry->kind == ENTRY_TEST && place < evidence->finding_count; place++) {
            const ShownFinding *finding = &evidence->findings[place];
            if (text_is(finding->kind, "null") == of_nulls && !add_to_group(groups, entry, finding))
                return false;
        }
    }
    return true;
}

void buffer_add_causes(Buffer *out, const Scoreboard *scoreboard) {
    // The nulls come last, since there may be enough of them to fill the list.
    Groups groups = {0};
    if (!group_findings(&groups, scoreboard, false) || !group_findings(&groups, scoreboard, true))
        out->failed = true;

    if (groups.list.count > 0)
        buffer_add_string(out, "\nfindings, by cause:\n");
    for (size_t index = 0; index < groups.list.count && index < MOST_CAUSES && !out->failed; index++)
        add_group(out, groups.list.items[index]);
    if (groups.list.count > MOST_CAUSES)
        buffer_printf(out, "\n  and %zu more\n", groups.list.count - MOST_CAUSES);
    LIST_FREE(&groups.list);
    table_free(&groups.by_cause);
    arena_free(&groups.arena);
}

void buffer_add_coverage_lines(Buffer *out, const Scoreboard *scoreboard, const char *prefix) {
    for (size_t index = 0; index < scoreboard->coverage.count; index++) {
        const ContractCoverage *contract = &scoreboard->coverage.items[index];
        buffer_printf(out, "%scoverage of ", prefix);
        buffer_add_safe(out, contract->source);
        buffer_add_string(out, ": ");
        buffer_add_coverage(out, contract);
        buffer_add_byte(out, '\n');
    }
}

static void add_untested_operation(Buffer *out, const OperationCoverage *operation) {
    size_t start = out->length;
    buffer_add_string(out, "  ");
    buffer_add_safe(out, operation->method);
    buffer_add_byte(out, ' ');
    buffer_add_safe(out, operation->path);

    size_t unseen = 0;
    for (size_t index = 0; operation->calls > 0 && index < operation->statuses.count; index++) {
        const Count *status = &operation->statuses.items[index];
        if (status->count > 0)
            continue;
        buffer_add_string(out, unseen == 0 ? " never gave " : ", ");
        buffer_add_safe(out, status->name);
        unseen++;
    }
    if (operation->calls > 0 && unseen == 0)
        buffer_truncate(out, start);
    else
        buffer_add_byte(out, '\n');
}

void buffer_add_untested(Buffer *out, const Scoreboard *scoreboard) {
    for (size_t index = 0; index < scoreboard->coverage.count; index++) {
        const ContractCoverage *contract = &scoreboard->coverage.items[index];
        size_t start = out->length;
        buffer_add_string(out, "\nuntested in ");
        buffer_add_safe(out, contract->source);
        buffer_add_string(out, ":\n");

        size_t heading_end = out->length;
        for (size_t operation = 0; operation < contract->operation_count; operation++)
            add_untested_operation(out, &contract->operations[operation]);
        if (out->length == heading_end)
            buffer_truncate(out, start);
    }
}

static void begin_warning(Buffer *out, bool color) {
    buffer_add_inked(out, "warning", INK_YELLOW, color);
    buffer_add_string(out, ": ");
}

static void add_warnings(Buffer *out, const Scoreboard *scoreboard, const ContractCoverage *contract,
                         bool color) {
    for (size_t index = 0; index < contract->warnings.count; index++) {
        begin_warning(out, color);
        buffer_add_safe_lines(out, "", contract->warnings.items[index]);
    }

    bool something_ran = scoreboard->tally.total > scoreboard->tally.by_status[STATUS_SKIPPED];
    if (something_ran && coverage_called(contract) == 0) {
        begin_warning(out, color);
        buffer_add_string(out, "no request matched an operation of ");
        buffer_add_safe(out, contract->source);
        buffer_add_string(out, "; is `base_url` right?\n");
    }

    for (size_t index = 0; scoreboard_is_whole(scoreboard) && index < contract->allowed.count; index++) {
        if (contract->allowed.items[index].count > 0)
            continue;
        begin_warning(out, color);
        buffer_add_string(out, "this entry of `allow` in [openapi] matched nothing: ");
        buffer_add_safe(out, contract->allowed.items[index].name);
        buffer_add_byte(out, '\n');
    }
}

void buffer_add_contract_warnings(Buffer *out, const Scoreboard *scoreboard, bool color) {
    for (size_t index = 0; index < scoreboard->coverage.count; index++)
        add_warnings(out, scoreboard, &scoreboard->coverage.items[index], color);
}
