// Raises errors, and builds their messages as Rhai words them.
//
// The VM has one error at a time, in `vm->error`. A function that fails fills it in and returns false, and so
// does each caller, until a `try` takes it (catching.c) or it leaves the outermost frame. Every function here
// that raises or amends an error returns false, so that a caller can end with `return error_at(…)`.
//
// The message grows on the way out, by a line for each function that is left:
//
//     Variable not found: totl (line 2, position 5)
//     in call to function 'check' (line 7, position 1)
//
// The last line is *open*: its position is kept apart in `error.position`, because whoever raises an error
// seldom knows the place. The first to name one wins. That is a caller of error_at who knows better, or else
// the frame, through error_locate. Leaving a function closes the line and opens the next.
//
// An error that the engine raises also has a map, which is what `catch` receives. One that a script throws
// has the thrown value instead, and that is turned into text only if nothing catches it.
//
// The heap cannot raise errors, since that takes memory. It notes a *fault* (memory, depth, the deadline),
// and error_locate makes an error of that when it finds a failure that has none.
#include "lang/vm/state.h"

#include "base/quantity.h"
#include "lang/value/print.h"

#include <inttypes.h>

void error_clear(Vm *vm) {
    Error *error = &vm->error;
    value_release(&vm->heap, error->payload);
    buffer_clear(&error->text);
    *error = (Error){.text = error->text};
    vm->heap.fault = FAULT_NONE;
}

static Buffer *begin(Vm *vm, ErrorKind kind) {
    error_clear(vm);
    vm->error.kind = kind;
    return &vm->error.text;
}

// Gives up on an error that could not be built, for the fault that prevented it.
static bool abandon(Vm *vm) {
    Fault fault = vm->heap.fault;
    error_clear(vm);
    return heap_fail(&vm->heap, fault == FAULT_NONE ? FAULT_MEMORY : fault);
}

bool error_throw(Vm *vm, Value value) {
    begin(vm, ERROR_THROWN);
    vm->error.payload = value;
    return false;
}

bool vm_throw_buffer(Vm *vm, const Buffer *message) {
    Value text = value_unit();
    if (message->failed || (message->length == 0 && vm->heap.fault != FAULT_NONE) ||
        !string_new_repaired(&vm->heap, buffer_text(message), &text))
        return abandon(vm);
    return error_throw(vm, text);
}

bool vm_throw(Vm *vm, const char *format, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    vm_throw_buffer(vm, &message);
    buffer_free(&message);
    return false;
}

bool vm_halt(Vm *vm, Text message) {
    buffer_add(begin(vm, ERROR_HALTED), message);
    return error_without_position(vm);
}

bool vm_fail_outright(Vm *vm, const char *format, ...) {
    buffer_add_string(begin(vm, ERROR_VERDICT), "Runtime error: ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&vm->error.text, format, arguments);
    va_end(arguments);
    return false;
}

bool vm_exit(Vm *vm) {
    begin(vm, ERROR_EXIT);
    return false;
}

// Gives the error a new map for `catch`.
static bool describe_kind(Vm *vm, const char *name, const char *field, Text subject) {
    Heap *heap = &vm->heap;
    Value *fields = &vm->error.payload;
    value_release(heap, value_take(fields));

    if (vm->error.text.failed || !map_new(heap, 6, fields))
        return abandon(vm);
    if (!map_set_string(heap, fields->map, "error", text_of(name)))
        return abandon(vm);
    if (field && !map_set_string(heap, fields->map, field, subject))
        return abandon(vm);
    return true;
}

bool error_raise(Vm *vm, const char *name, const char *field, Text subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(begin(vm, ERROR_ENGINE), format, arguments);
    va_end(arguments);
    describe_kind(vm, name, field, subject.bytes ? subject : buffer_text(&vm->error.text));
    return false;
}

bool vm_error_about(Vm *vm, Cause cause) {
    // It may have been abandoned for lack of memory.
    if (vm->error.kind != ERROR_ENGINE && vm->error.kind != ERROR_THROWN)
        return false;

    HeldCause *held = &vm->error.held;
    Text subject = text_slice(cause.subject, 0, sizeof held->subject);
    if (subject.length > 0)
        memcpy(held->subject, subject.bytes, subject.length);
    held->cause = cause;
    held->cause.subject = (Text){NULL, subject.length};
    return false;
}

Cause error_cause(const Vm *vm) {
    const Error *error = &vm->error;
    Cause cause = error->held.cause;
    cause.subject.bytes = error->held.subject;
    return cause;
}

bool vm_fail_arithmetic(Vm *vm, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(begin(vm, ERROR_ENGINE), format, arguments);
    va_end(arguments);
    describe_kind(vm, "ErrorArithmetic", NULL, (Text){0});
    return false;
}

static const char not_found[] = "Function not found: ";

static bool finish_not_found(Vm *vm) {
    Text text = buffer_text(&vm->error.text);
    describe_kind(vm, "ErrorFunctionNotFound", "function",
                  text_slice(text, sizeof not_found - 1, text.length));
    return false;
}

bool vm_fail_function_not_found(Vm *vm, const char *format, ...) {
    buffer_add_string(begin(vm, ERROR_ENGINE), not_found);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&vm->error.text, format, arguments);
    va_end(arguments);
    return finish_not_found(vm);
}

bool error_unknown_function(Vm *vm, const String *name) {
    vm_fail_function_not_found(vm, "%s", name->bytes);
    return vm_error_about(vm, (Cause){CAUSE_UNKNOWN_FUNCTION, string_text(name)});
}

// Whether the name is an operator, or a native that takes that many arguments. Then only their types were
// wrong, and those may have come from the service. An assertion that cannot even be made has not failed.
static bool is_callable(const Vm *vm, Text name, size_t count) {
    for (const Overload *native = library_find(vm->library, name); native; native = native->next)
        if (native->parameter_count == count)
            return !(native->flags & NATIVE_ASSERTS);
    return word_kind(name) == TOKEN_ERROR;
}

bool error_no_function(Vm *vm, String *const *path, Text name, const Value *arguments, size_t count) {
    Buffer *text = begin(vm, ERROR_ENGINE);
    buffer_add_string(text, not_found);
    bool in_module = path && *path;
    for (; path && *path; path++)
        buffer_printf(text, "%s::", (*path)->bytes);
    buffer_printf(text, "%.*s (", TEXT_ARGUMENTS(name));
    for (size_t index = 0; index < count; index++)
        buffer_printf(text, "%s%s", index ? ", " : "", value_argument_type_name(arguments[index]));
    buffer_add_byte(text, ')');
    finish_not_found(vm);
    vm->error.is_slip = path || !is_callable(vm, name, count);
    if (in_module)
        return false;

    Cause cause = {CAUSE_UNKNOWN_FUNCTION, name, .argument_count = count};
    if (count > 0)
        cause.first_type = value_argument_type_name(arguments[0]);
    if (count > 1)
        cause.second_type = value_argument_type_name(arguments[1]);
    return vm_error_about(vm, cause);
}

bool vm_fail_syntax(Vm *vm, Position position, const char *format, ...) {
    buffer_add_string(begin(vm, ERROR_ENGINE), "Syntax error: ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&vm->error.text, format, arguments);
    va_end(arguments);
    describe_kind(vm, "ErrorParsing", NULL, (Text){0});
    return error_at(vm, position);
}

bool vm_fail_type(Vm *vm, const char *actual, const char *expected) {
    error_raise(vm, "ErrorMismatchDataType", "actual", text_of(actual),
                "Data type incorrect: %s (expecting %s)", actual, expected);
    if (vm->error.kind == ERROR_ENGINE &&
        !map_set_string(&vm->heap, vm->error.payload.map, "requested", text_of(expected)))
        abandon(vm);
    return false;
}

typedef struct {
    const char *error_name;
    const char *title;
    const char *container;
    const char *item;
} BoundsWords;

static BoundsWords bounds_words(Type container) {
    if (container == TYPE_STRING)
        return (BoundsWords){"ErrorStringBounds", "String", "string", "character"};
    if (container == TYPE_INT)
        return (BoundsWords){"ErrorBitFieldBounds", "Bit-field", "bit-field", "bit"};
    return (BoundsWords){"ErrorArrayBounds", "Array", "array", "element"};
}

bool vm_fail_bounds(Vm *vm, Type container, int64_t index, size_t length) {
    BoundsWords words = bounds_words(container);
    Buffer *text = begin(vm, ERROR_ENGINE);
    buffer_printf(text, "%s index %" PRId64 " out of bounds: ", words.title, index);
    if (length)
        buffer_printf(text, "only %zu %s%s in %s", length, words.item, length == 1 ? "" : "s",
                      words.container);
    else
        buffer_printf(text, "%s is empty", words.container);

    if (!describe_kind(vm, words.error_name, NULL, (Text){0}))
        return false;
    Map *fields = vm->error.payload.map;
    if (!map_set_text(&vm->heap, fields, TEXT("index"), value_int(index)) ||
        !map_set_text(&vm->heap, fields, TEXT("length"), value_int((int64_t)length)))
        return abandon(vm);
    return false;
}

bool error_stack_overflow(Vm *vm) {
    buffer_add_string(begin(vm, ERROR_LIMIT), "Stack overflow");
    vm->error.moves_outward = true;
    return false;
}

bool error_variable_not_found(Vm *vm, Text name) {
    error_raise(vm, "ErrorVariableNotFound", "variable", name, "Variable not found: %.*s",
                TEXT_ARGUMENTS(name));
    vm_mark_slip(vm);
    return vm_error_about(vm, (Cause){CAUSE_UNKNOWN_VARIABLE, name});
}

bool error_module_not_found(Vm *vm, Text name) {
    error_raise(vm, "ErrorModuleNotFound", "module", name, "Module not found: %.*s", TEXT_ARGUMENTS(name));
    vm_mark_slip(vm);
    return false;
}

bool error_constant(Vm *vm, const String *name) {
    Text text = name ? string_text(name) : TEXT("this");
    return error_raise(vm, "ErrorAssignmentToConstant", "variable", text, "Cannot modify constant %.*s",
                       TEXT_ARGUMENTS(text));
}

bool error_data_race(Vm *vm) {
    error_raise(vm, "ErrorDataRace", "variable", TEXT(""), "Data race detected");
    return error_without_position(vm);
}

bool error_unbound_this(Vm *vm) {
    return error_raise(vm, "ErrorUnboundThis", NULL, (Text){0}, "'this' not bound");
}

bool error_at(Vm *vm, Position position) {
    if (!vm->error.position.line)
        vm->error.position = position;
    return false;
}

bool error_without_position(Vm *vm) {
    vm->error.hides_position = true;
    return false;
}

void error_add_position(const Error *error, Buffer *out) {
    if (error->position.line && !error->hides_position)
        buffer_printf(out, " (line %u, position %u)", error->position.line, error->position.column);
}

// Ends the error's last line, so that a line of the trace can follow. False if it takes none.
static bool begin_trace_line(Vm *vm, const String *source) {
    Error *error = &vm->error;
    if (error->kind != ERROR_THROWN && error->kind != ERROR_ENGINE)
        return false;
    if (source)
        buffer_printf(&error->text, " @ '%s'", source->bytes);
    error_add_position(error, &error->text);
    buffer_add_byte(&error->text, '\n');
    error->position = (Position){0};
    error->hides_position = false;
    return true;
}

bool error_leaving_function(Vm *vm, const char *name, bool is_closure, const Module *home) {
    const String *source = home ? home->name : NULL;
    if (!begin_trace_line(vm, source))
        return false;
    if (is_closure)
        buffer_add_string(&vm->error.text, "in closure call");
    else
        buffer_printf(&vm->error.text, "in call to function '%s'", name);
    if (source)
        buffer_printf(&vm->error.text, " (from '%s')", source->bytes);
    if (vm->error.kind == ERROR_ENGINE)
        describe_kind(vm, "ErrorInFunctionCall", "function", text_of(name));
    return false;
}

bool vm_fail_inside(Vm *vm, const char *function) {
    return error_leaving_function(vm, function, false, NULL);
}

bool error_leaving_module(Vm *vm, const String *name) {
    if (!begin_trace_line(vm, NULL))
        return false;
    buffer_printf(&vm->error.text, "in module '%s'", name->bytes);
    if (vm->error.kind == ERROR_ENGINE)
        describe_kind(vm, "ErrorInModule", "module", string_text(name));
    return false;
}

static void raise_fault(Vm *vm) {
    Fault fault = vm->heap.fault;
    if (fault == FAULT_TIMED_OUT) {
        buffer_add_string(begin(vm, ERROR_TIMED_OUT), "timed out");
        error_without_position(vm);
    } else if (fault == FAULT_INTERRUPTED) {
        buffer_add_string(begin(vm, ERROR_INTERRUPTED), "interrupted");
        error_without_position(vm);
    } else if (fault == FAULT_DEPTH) {
        buffer_printf(begin(vm, ERROR_LIMIT), "Nesting in a value is deeper than the limit of %d",
                      VALUE_DEPTH_LIMIT);
    } else {
        Buffer *text = begin(vm, ERROR_LIMIT);
        buffer_add_string(text, "Out of memory: the memory limit is ");
        buffer_add_size(text, vm->heap.limit);
        buffer_add_string(text, " (--max-memory)");
    }
}

void error_locate(Vm *vm, const Frame *frame) {
    Error *error = &vm->error;
    if (error->kind == ERROR_NONE)
        raise_fault(vm);
    vm->heap.fault = FAULT_NONE;
    if (!frame)
        return;
    const Program *program = frame->function->program;
    // An error that takes no trace keeps its innermost position, which `eval`'s text cannot give it.
    if (!program->path && error->kind >= ERROR_LIMIT && !error->origin.file) {
        error->position = (Position){0};
        return;
    }
    if (error->moves_outward && program->path)
        error->position = (Position){0};
    error_at(vm, frame_positions(frame).main);
    if (!error->origin.file && program->path)
        error->origin = (ScriptFailure){
            .file = program->path, .position = error->position, .source_line = program->source};
    if (program->path)
        error->origin.caller = (SourcePlace){program->path, frame_positions(frame).main, program->source};
}

static bool describe_thrown(Vm *vm, Value thrown, Buffer *out) {
    bool is_string = thrown.type == TYPE_STRING;
    bool is_empty = thrown.type == TYPE_UNIT || (is_string && thrown.string->length == 0);
    buffer_add_string(out, is_empty ? "Runtime error" : "Runtime error: ");
    if (is_string) {
        buffer_add(out, value_text(thrown));
        return true;
    }

    // This buffer, unlike `out`, is bounded by the memory limit.
    Buffer text = heap_buffer(&vm->heap);
    bool shown = value_display(&vm->heap, thrown, &text);
    buffer_add(out, buffer_text(&text));
    buffer_free(&text);
    return shown;
}

bool error_describe(Vm *vm, Buffer *out) {
    const Error *error = &vm->error;
    if (error->kind == ERROR_THROWN && !describe_thrown(vm, error->payload, out))
        return false;
    buffer_add(out, buffer_text(&error->text));
    error_add_position(error, out);

    if (out->failed || error->text.failed)
        return heap_fail(&vm->heap, FAULT_MEMORY);
    return true;
}

void error_finish(Vm *vm) {
    Error *error = &vm->error;
    error_locate(vm, NULL);
    Buffer message = {0};
    if (!error_describe(vm, &message)) {
        // The thrown value was too large or too deep to show. That fault becomes the error, at the same
        // place.
        ScriptFailure origin = error->origin;
        raise_fault(vm);
        error->origin = origin;
        error->position = origin.position;
        buffer_clear(&message);
        if (!error_describe(vm, &message))
            message.failed = true;
    }
    buffer_free(&error->text);
    error->text = message;
    error->origin.source_line = source_line(error->origin.source_line, error->origin.position.line);
    SourcePlace *caller = &error->origin.caller;
    caller->source_line = source_line(caller->source_line, caller->position.line);
}

void vm_mark_final(Vm *vm) {
    vm->error.is_final = true;
}

bool vm_error_is_final(const Vm *vm) {
    return vm->error.is_final;
}

void vm_mark_slip(Vm *vm) {
    vm->error.is_slip = true;
}

bool vm_error_is_slip(const Vm *vm) {
    return vm->error.is_slip;
}
