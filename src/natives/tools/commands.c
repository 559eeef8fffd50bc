// `exec`: running a command, and keeping whatever it leaves behind until the attempt ends.
#include "base/file.h"
#include "base/quantity.h"
#include "natives/assert/failure.h"
#include "natives/http/request.h"
#include "natives/natives.h"
#include "natives/options.h"
#include "secrets/learning.h"
#include "secrets/names.h"
#include "session/state.h"
#include "system/command.h"

#include <errno.h>
#include <sys/stat.h>

enum {
    STREAM_LIMIT = 64 << 20,       // of stdout, and of stderr
    LEARNT_WHEN_STOPPED = 1 << 20, // the end of a stream, since searching it all would overrun the deadline
    LINGERING_LIMIT = 200,         // commands that have left something running
    SHOWN_OF_STDERR = 1000,        // bytes, in an error
    STATUS_OF_SIGNAL = 128,        // plus its number, as a shell has it
};

// How long all that the commands left behind has, together, between SIGTERM and SIGKILL.
#define LINGERING_PATIENCE NANOSECONDS_PER_SECOND

// The resource

typedef struct {
    LIST(RunningCommand *) lingering; // those that may have left something running, the oldest first
    bool knows_environment;           // its secrets have been learnt
} Commands;

static void close_commands(void *state) {
    Commands *commands = state;
    int64_t end_of_patience = clock_now() + LINGERING_PATIENCE;
    for (size_t index = commands->lingering.count; index-- > 0;) {
        int64_t left = end_of_patience - clock_now();
        command_close(commands->lingering.items[index], left > 0 ? left : 0);
        free(commands->lingering.items[index]);
    }
    LIST_FREE(&commands->lingering);
}

static const ResourceKind commands_resource = {.size = sizeof(Commands), .close = close_commands};

static void forget_gone(Commands *commands) {
    size_t kept = 0;
    for (size_t index = 0; index < commands->lingering.count; index++) {
        RunningCommand *command = commands->lingering.items[index];
        if (command_is_gone(command)) {
            command_close(command, 0);
            free(command);
        } else {
            commands->lingering.items[kept++] = command;
        }
    }
    commands->lingering.count = kept;
}

// What to run

typedef struct {
    Call *call;
    Commands *commands;
    Arena arena;
    Strings arguments;
    Strings changes; // to the environment, as ProcessLaunch has them
    const char *directory;
    Text input;
    bool checks_status;
} Execution;

static bool read_word(Execution *execution, const char *what, Value value, Text *word) {
    if (!what)
        return heap_fail(execution->call->heap, FAULT_MEMORY);
    if (!call_read_scalar(execution->call, what, value, &execution->arena, word))
        return false;
    if (strlen(word->bytes) < word->length)
        return vm_throw(execution->call->vm, "%s cannot hold a NUL character", what);
    return heap_charge(execution->call->heap, 1 + (word->length / 16));
}

static bool read_arguments(Execution *execution, const Array *words) {
    Call *call = execution->call;
    if (words->count == 0)
        return vm_throw(call->vm, "exec needs the name of a program, but the array is empty");
    const char **arguments = ARENA_NEW(&execution->arena, const char *, words->count);
    if (!arguments)
        return heap_fail(call->heap, FAULT_MEMORY);
    execution->arguments = (Strings){arguments, words->count};

    for (uint32_t index = 0; index < words->count; index++) {
        Text word = TEXT("");
        const char *what = arena_printf(&execution->arena, "item %u of the command", index);
        if (!read_word(execution, what, words->items[index], &word))
            return false;
        arguments[index] = word.bytes;
    }
    return true;
}

static bool learn_variable(Call *call, Text name, Text value) {
    // These two only look like passwords.
    bool is_secret =
        name_is_sensitive(name, NAME_OF_SETTING) && !text_is(name, "PWD") && !text_is(name, "OLDPWD");
    return (!is_secret || call_infer_secret(call, name, value)) && call_infer_url_password(call, value);
}

// A command may print what it inherits, though no script asked for it.
static bool learn_inherited(Execution *execution) {
    if (execution->commands->knows_environment)
        return true;
    for (char **entry = environ; *entry; entry++) {
        Header variable = header_split(text_of(*entry), '=');
        if (variable.value.length > 0 && !learn_variable(execution->call, variable.name, variable.value))
            return false;
    }
    execution->commands->knows_environment = true;
    return true;
}

static bool read_variable(Execution *execution, const MapEntry *variable, const char **entry) {
    Call *call = execution->call;
    Text name = string_text(variable->key);
    if (name.length == 0 || strcspn(name.bytes, "=") < name.length)
        return vm_throw(call->vm, "`%s` cannot be the name of an environment variable", name.bytes);
    if (variable->value.type == TYPE_UNIT) {
        *entry = name.bytes;
        return true;
    }

    Text value = TEXT("");
    const char *what = arena_printf(&execution->arena, "environment variable `%s`", name.bytes);
    if (!read_word(execution, what, variable->value, &value) || !learn_variable(call, name, value))
        return false;
    *entry = ARENA_JOIN(&execution->arena, name, TEXT("="), value).bytes;
    return *entry || heap_fail(call->heap, FAULT_MEMORY);
}

static bool read_environment(Execution *execution, const Map *changes) {
    const char **entries = ARENA_NEW(&execution->arena, const char *, changes->count);
    if (!entries)
        return heap_fail(execution->call->heap, FAULT_MEMORY);
    execution->changes = (Strings){entries, changes->count};

    for (uint32_t index = 0; index < changes->count; index++)
        if (!read_variable(execution, &changes->entries[index], &entries[index]))
            return false;
    return true;
}

// `given` may be NULL. A missing folder is found here, since starting would report it as a missing program.
static bool read_directory(Execution *execution, const Value *given) {
    Call *call = execution->call;
    Text beside_script = path_directory(text_of(vm_calling_script(call->vm)));
    Text path = TEXT("");
    if (given && !read_word(execution, "`dir` of exec", *given, &path))
        return false;
    execution->directory = arena_path(&execution->arena, beside_script, path);
    if (!execution->directory)
        return heap_fail(call->heap, FAULT_MEMORY);
    if (!given)
        return true;

    struct stat status;
    bool exists = stat(execution->directory, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return true;
    int cause = exists ? ENOTDIR : errno;
    Buffer *message = call_buffer(call);
    buffer_printf(message, "cannot run `%s` in %s: ", execution->arguments.items[0], execution->directory);
    fail_with_errno(message, cause);
    return vm_throw_buffer(call->vm, message);
}

static bool read_execution(Execution *execution) {
    Call *call = execution->call;
    const Value *input = NULL;
    const Value *changes = NULL;
    const Value *directory = NULL;
    const Value *check = NULL;
    const Option options[] = {
        {"stdin", TYPE_BIT(TYPE_STRING) | TYPE_BIT(TYPE_BLOB), "a string or a blob", &input},
        {"env", TYPE_BIT(TYPE_MAP), "a map", &changes},
        {"dir", TYPE_BIT(TYPE_STRING), "a string", &directory},
        {"check", TYPE_BIT(TYPE_BOOL), "a bool", &check},
    };
    if (call->count > 1 &&
        !call_read_options(call, "exec", call->arguments[1].map, options, COUNT_OF(options)))
        return false;

    execution->input = input ? value_text(*input) : TEXT("");
    execution->checks_status = !check || check->boolean;
    return read_arguments(execution, call->arguments[0].array) &&
           (!changes || read_environment(execution, changes->map)) && learn_inherited(execution) &&
           read_directory(execution, directory) && call_learn_secrets(call, execution->input);
}

// Running it

// The name that an argument stands under, as `x` does in `--password x`; or empty text.
static Text sensitive_option_before(const char *const *argument) {
    Text option = text_of(argument[-1]);
    bool takes_value = text_starts_with(option, TEXT("--")) && !text_starts_with(option, TEXT("--no-")) &&
                       !strchr(option.bytes, '=') && **argument != '-';
    Text name = text_slice(option, 2, option.length);
    bool is_sensitive = takes_value && name_is_sensitive(name, NAME_OF_VARIABLE) && header_is_sensitive(name);
    return is_sensitive ? name : TEXT("");
}

static void add_stream(Passage *details, size_t *count, const char *title, const Buffer *stream,
                       CommandEnd end) {
    Text text = buffer_text(stream);
    if (end == COMMAND_STOPPED && text.length > LEARNT_WHEN_STOPPED)
        text = text_slice(text, text.length - LEARNT_WHEN_STOPPED, text.length);
    // The limit may have cut a secret in two, which no search would find.
    bool shows_end = !stream->failed;
    if (text.length > 0)
        details[(*count)++] = (Passage){text, TEXT_LOG, .title = title, .shows_end = shows_end};
}

static bool note_command(Execution *execution, const CommandStreams *streams, Text ending, CommandEnd end) {
    Call *call = execution->call;
    Passage *words = ARENA_NEW(&execution->arena, Passage, execution->arguments.count + 1);
    Text result = ARENA_JOIN(&execution->arena, TEXT("-> "), ending);
    if (!words || !result.bytes)
        return heap_fail(call->heap, FAULT_MEMORY);
    size_t word_count = 0;
    for (; word_count < execution->arguments.count; word_count++) {
        const char *const *argument = &execution->arguments.items[word_count];
        Text name = word_count > 0 ? sensitive_option_before(argument) : TEXT("");
        words[word_count] = (Passage){text_of(*argument), TEXT_LOG, name};
    }
    words[word_count++] = (Passage){result, TEXT_SOURCE};

    Passage details[2];
    size_t detail_count = 0;
    add_stream(details, &detail_count, "stdout:", &streams->output, end);
    add_stream(details, &detail_count, "stderr:", &streams->errors, end);
    Activity activity = {ACTIVITY_COMMAND, words, word_count, details, detail_count};
    return session_note_activity(call_session(call), &activity);
}

static void describe_end(const Execution *execution, RunningCommand *command, const CommandStreams *streams,
                         CommandEnd end, Buffer *out) {
    if (end == COMMAND_ENDED) {
        (void)process_has_ended(&command->process, out);
    } else if (end == COMMAND_OVERFLOWED) {
        buffer_add_string(out, "was killed for printing more than the limit of ");
        buffer_add_size(out, streams->output.limit);
        buffer_add_string(out, streams->output.failed ? " to stdout" : " to stderr");
    } else {
        bool interrupted = deadline_check(&execution->call->heap->deadline) == STOP_INTERRUPTED;
        buffer_printf(out, "was killed when the test %s", interrupted ? "was interrupted" : "timed out");
        if (streams->input.length > 0)
            buffer_add_string(out, ", and had not read all of its stdin");
    }
}

static bool fail_command(const Execution *execution, Text ending, Text errors) {
    Call *call = execution->call;
    Buffer *message = call_buffer(call);
    buffer_printf(message, "command failed: `%s` %.*s", execution->arguments.items[0],
                  TEXT_ARGUMENTS(ending));
    errors = text_trim(errors);
    if (errors.length > 0) {
        size_t start = 0;
        if (errors.length > SHOWN_OF_STDERR)
            start = utf8_character_start(errors, errors.length - SHOWN_OF_STDERR);
        buffer_add_byte(message, '\n');
        failure_add_excerpt(call, errors, (Span){start, errors.length}, message);
    }
    return vm_throw_buffer(call->vm, message);
}

static bool give_result(const Execution *execution, const Process *process, const CommandStreams *streams,
                        Text ending) {
    Call *call = execution->call;
    int status = process->signal ? STATUS_OF_SIGNAL + process->signal : process->status;
    if (status != 0 && execution->checks_status)
        return fail_command(execution, ending, buffer_text(&streams->errors));
    return map_new(call->heap, 3, &call->result) &&
           map_set_text(call->heap, call->result.map, TEXT("status"), value_int(status)) &&
           map_set_string(call->heap, call->result.map, "stdout", buffer_text(&streams->output)) &&
           map_set_string(call->heap, call->result.map, "stderr", buffer_text(&streams->errors));
}

static bool await_result(Execution *execution, RunningCommand *command) {
    Call *call = execution->call;
    size_t memory = heap_buffer(call->heap).limit;
    size_t limit = memory < STREAM_LIMIT ? memory : STREAM_LIMIT;
    CommandStreams streams = {execution->input, {.limit = limit}, {.limit = limit}};
    CommandEnd end = command_await(command, &streams, &call->heap->deadline);

    Buffer words = {0};
    describe_end(execution, command, &streams, end, &words);
    Text ending = buffer_text(&words);
    bool succeeded = note_command(execution, &streams, ending, end) && heap_poll(call->heap);
    if (succeeded && end == COMMAND_ENDED)
        succeeded = give_result(execution, &command->process, &streams, ending);
    else if (succeeded && limit < STREAM_LIMIT)
        succeeded = heap_fail(call->heap, FAULT_MEMORY);
    else if (succeeded)
        succeeded = fail_command(execution, ending, TEXT(""));

    buffer_free(&words);
    buffer_free(&streams.output);
    buffer_free(&streams.errors);
    return succeeded;
}

static bool run(Execution *execution) {
    Call *call = execution->call;
    Commands *commands = execution->commands;
    forget_gone(commands);
    if (commands->lingering.count >= LINGERING_LIMIT)
        return vm_throw(call->vm,
                        "cannot run `%s`: %d earlier commands have left processes running, the limit",
                        execution->arguments.items[0], LINGERING_LIMIT);
    RunningCommand *command = malloc(sizeof *command);
    if (!command || !LIST_PUSH(&commands->lingering, command)) {
        free(command);
        return heap_fail(call->heap, FAULT_MEMORY);
    }

    // One that fails to start counts as gone, and so leaves the list like any other.
    Buffer cause = {0};
    ProcessLaunch launch = {
        .arguments = execution->arguments.items,
        .argument_count = execution->arguments.count,
        .changes = execution->changes.items,
        .change_count = execution->changes.count,
        .directory = execution->directory,
    };
    bool started = command_start(command, launch, &cause);
    if (!started)
        vm_throw(call->vm, "cannot run `%s`: %s", execution->arguments.items[0], error_message(&cause));
    buffer_free(&cause);
    return started && await_result(execution, command);
}

static bool execute(Call *call) {
    Execution execution = {call, session_resource(call_session(call), &commands_resource), call_arena(call)};
    // What the script read to build the command is not what an assertion around it is about.
    vm_note_subject(call->vm, 0);
    bool executed =
        execution.commands && read_execution(&execution) && heap_poll(call->heap) && run(&execution);
    arena_free(&execution.arena);
    return executed;
}

static const Native rows[] = {
    {"exec(command: array) -> map", execute, NATIVE_ACTS,
     "Runs a program with its arguments, and no shell, in the calling script's folder. Gives "
     "`#{ status, stdout, stderr }`. A status other than 0 is an error."},
    {"exec(command: array, options: map) -> map", execute, NATIVE_ACTS,
     "The options are `stdin`, `env` (a map of further variables, where `()` removes one), `dir`, and "
     "`check: false` to accept any status."},
};

const NativeTable command_natives = {"Commands", rows, COUNT_OF(rows)};
