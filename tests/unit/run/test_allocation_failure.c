// Makes whole runs, failing each of their allocations in turn. None may crash, leak (which LeakSanitizer
// checks at exit), lose a test, or come out greener than the run that had all its memory.
//
// The linker sends snag's calls of malloc and its kin to the wrappers here: see cmake/Tests.cmake.
#include "base/file.h"
#include "report/destinations.h"
#include "run/run.h"
#include "suite/catalog.h"
#include "system/keeper.h"
#include "unit.h"

#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#undef run_tests // cmocka keeps an old macro of that name

// Allocations are numbered from 1, and those from `first_refused` to `last_refused` fail.
static atomic_size_t allocations;
static atomic_size_t first_refused;
static atomic_size_t last_refused;

static bool refuse(void) {
    size_t number = ++allocations;
    return number >= first_refused && number <= last_refused;
}

#define WRAP(function, parameters, arguments)                 \
    void *__real_##function parameters;                       \
    void *__wrap_##function parameters;                       \
    void *__wrap_##function parameters {                      \
        return refuse() ? NULL : __real_##function arguments; \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))
WRAP(strdup, (const char *string), (string))
WRAP(strndup, (const char *string, size_t length), (string, length))

#define SOCKET_PATH "service.sock"
#define REPLY(head, length, body) \
    "HTTP/1.1 " head "\r\nConnection: close\r\nContent-Length: " #length "\r\n\r\n" body

typedef struct {
    char directory[32];
    int listener;
    pthread_t server;
} World;

static Text reply_to(const char *request) {
    if (strstr(request, "/moved "))
        return TEXT(REPLY("302 Found\r\nLocation: /order\r\nSet-Cookie: sid=cookie-1", 0, ""));
    if (strstr(request, "/events "))
        return TEXT(REPLY("200 OK", 25, "event: e\ndata: 1\n\ndata:\n\n"));
    return TEXT(
        REPLY("200 OK\r\nContent-Type: application/json", 35, "{\"id\":7,\"token\":\"t0k3n\",\"tags\":[1]}"));
}

static void answer(int connection) {
    char request[4096] = "";
    if (read(connection, request, sizeof(request) - 1) <= 0 ||
        !descriptor_write(connection, reply_to(request)))
        return;
    shutdown(connection, SHUT_WR);
}

// Connections are left open for a while, since closing one with its body unread would reset it.
static void *serve(void *argument) {
    const World *world = argument;
    int recent[8] = {0};
    size_t served = 0;
    for (int connection; (connection = accept4(world->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0; served++) {
        answer(connection);
        if (served >= COUNT_OF(recent))
            close(recent[served % COUNT_OF(recent)]);
        recent[served % COUNT_OF(recent)] = connection;
    }
    return NULL;
}

static int create_world(void **state) {
    static World world = {.directory = "/tmp/snag-XXXXXX"};
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = SOCKET_PATH};
    *state = &world;
    (void)signal(SIGPIPE, SIG_IGN);
    world.listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return !mkdtemp(world.directory) || chdir(world.directory) ||
           bind(world.listener, (struct sockaddr *)&address, sizeof(address)) || listen(world.listener, 16) ||
           pthread_create(&world.server, NULL, serve, &world);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int destroy_world(void **state) {
    World *world = *state;
    shutdown(world->listener, SHUT_RDWR);
    pthread_join(world->server, NULL);
    return nftw(world->directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void write_file(const char *path, const char *content) {
    Buffer error = {0};
    assert_true(file_replace(path, text_of(content), &error));
}

static size_t occurrences(const Buffer *text, const char *needle) {
    size_t count = 0;
    for (const char *rest = buffer_string(text); (rest = strstr(rest, needle)); rest++)
        count++;
    return count;
}

static int run_and_report(const Tests *tests) {
    ReportOptions report = {.format = FORMAT_JSONL};
    RunOptions options = {
        .jobs = 1, .retries = 1, .keep_all_output = true, .memory_limit = DEFAULT_MEMORY_LIMIT};
    Buffer error = {0};
    Reports *reports = reports_open(&report, &error);
    bool made = reports && run_tests(tests->items, tests->count, &options, reports, &error);
    int code = reports ? reports_close(reports, &error) : EXIT_NOT_MADE;
    buffer_free(&error);
    return made ? code : EXIT_NOT_MADE;
}

// Returns the exit code, and adds stdout to `output`.
static int run_refusing(const Tests *tests, size_t first, size_t last, Buffer *output) {
    fflush(stdout);
    int real_stdout = dup(STDOUT_FILENO);
    int file = open("stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    dup2(file, STDOUT_FILENO);
    close(file);

    allocations = 0;
    first_refused = first;
    last_refused = last;
    int code = run_and_report(tests);
    last_refused = 0;

    dup2(real_stdout, STDOUT_FILENO);
    close(real_stdout);
    size_t made = allocations;
    Buffer error = {0};
    assert_true(file_read("stdout", SOURCE_FILE_LIMIT, output, &error));
    allocations = made;
    return code;
}

typedef struct {
    const char *manifest;
    int code;           // with all the memory it wants
    size_t passes;      // likewise
    const char *marker; // in its report then, and in any report that has as many passes and is green
} Scenario;

static void check_run(const Scenario *scenario, const Tests *tests, size_t first, size_t last) {
    Buffer output = {0};
    int code = run_refusing(tests, first, last, &output);
    size_t outcomes = occurrences(&output, "\"test_id\":");
    bool too_green =
        code < scenario->code || occurrences(&output, "\"status\":\"passed\"") > scenario->passes;
    bool lost_test = code == EXIT_NOT_MADE ? outcomes > tests->count : outcomes != tests->count;
    bool lost_work = code == EXIT_GREEN && !occurrences(&output, scenario->marker);
    if (too_green || lost_test || lost_work || occurrences(&output, "hunter2"))
        fail_msg("refusing allocations %zu to %zu gave exit %d:\n%s", first, last, code,
                 buffer_string(&output));
    buffer_free(&output);
}

static void fail_each_allocation(Scenario scenario) {
    Catalog catalog = {0};
    Buffer output = {0};
    write_file("suite.toml", scenario.manifest);
    assert_true(catalog_add_suite(&catalog, "suite.toml", &output));
    int code = run_refusing(&catalog.tests, 0, 0, &output);
    size_t total = allocations;
    if (code != scenario.code || !occurrences(&output, scenario.marker))
        fail_msg("with all its memory the run gave exit %d:\n%s", code, buffer_string(&output));
    assert_int_equal(occurrences(&output, "\"status\":\"passed\""), scenario.passes);
    assert_true(total > 20);

    for (size_t number = 1; number <= total; number++) {
        check_run(&scenario, &catalog.tests, number, number);
        check_run(&scenario, &catalog.tests, number, SIZE_MAX);
    }
    buffer_free(&output);
    catalog_free(&catalog);
}

#define ONE_TEST "[[test]]\nid = 't'\nfile = 't.snag'\n"
#define SERVICE "[http]\nunix_socket = '" SOCKET_PATH "'\nproxy = ''\nheaders = { x-suite = 'one' }\n"

static void the_language_survives(void **state) {
    (void)state;
    write_file("tools.rhai", "fn twice(n) { n * 2 } export const BASE = 10;");
    write_file("t.snag", "import \"tools\" as tools;\n"
                         "let total = tools::BASE; let add = |n| total += n;\n"
                         "let rows = [3, 1, 2].map(|n| #{ id: n, name: `row ${n}` });\n"
                         "rows.sort(|a, b| a.id - b.id);\n"
                         "for row in rows { add.call(tools::twice(row.id)); }\n"
                         "let copy = rows; copy[0].name += \"!\";\n"
                         "try { rows[9]; } catch (error) { total += error.line; }\n"
                         "total += switch parse_json(rows[0].to_json()).id { 1 => eval(\"100\"), _ => 0 };\n"
                         "print(`${total} ${copy[0].name.to_upper().split(\" \")[1]}`);");
    fail_each_allocation((Scenario){ONE_TEST, EXIT_GREEN, 1, "\"output\":[\"129 1!\"]"});
}

static void hooks_and_variables_survive(void **state) {
    (void)state;
    write_file("before.snag", "let shop = #{ items: [\"a\"] }; let pin = `hunter${2}`; on_teardown(|| 1);");
    write_file("each.snag", "fn say(text) { print(text); } say(\"each\");");
    write_file("broken.snag", "throw pin;");
    write_file("t.snag", "fn setup() { let id = own.n; on_teardown(|| say(shop.items[0])); }\n"
                         "fn teardown() { say(`${id} ${pin} ${common[0]}`); }");
    fail_each_allocation(
        (Scenario){"before_all = 'before.snag'\nafter_all = 'each.snag'\nbefore_each = 'each.snag'\n"
                   "after_each = 'broken.snag'\nsecrets = ['pin']\n[variables]\ncommon = ['x']\n" ONE_TEST
                   "variables = { own = { n = 5 } }",
                   EXIT_GREEN, 1, "\"output\":[\"each\",\"a\",\"5 *** x\","});
}

static void requests_survive(void **state) {
    (void)state;
    write_file("t.snag", "let res = post(\"http://shop.test/moved\").bearer(`hunter${2}`).json([1]).send();\n"
                         "assert_matches(res.json(), #{ id: of_type(\"integer\"), token: regex(\"^t\") });\n"
                         "let events = get(\"http://shop.test/events\").events(1);\n"
                         "print(`${cookie(res.url, \"sid\")} ${events[0].event} ${res.headers.len()}`);");
    fail_each_allocation((Scenario){SERVICE ONE_TEST, EXIT_GREEN, 1, " e 3\"]"});
}

static void elaborate_requests_survive(void **state) {
    (void)state;
    write_file("t.snag",
               "let login = #{ region: \"r\", service: \"s3\", key: \"k\", secret: `hunter${2}` };\n"
               "let signed = put(\"http://shop.test/?b=1&a=2\").config(#{ aws_sigv4: login });\n"
               "let form = post(\"http://shop.test/\").part(\"a\", 1).cookie(\"c\", 2);\n"
               "let ids = send_all([signed, form]).map(|res| field(res.json(), \"id\"));\n"
               "assert_matches(ids, unordered([7, |n| n > 0]));\n"
               "print(`${ids} ${base64_decode(base64_encode(login.secret)).as_string()}`);");
    fail_each_allocation((Scenario){SERVICE ONE_TEST, EXIT_GREEN, 1, "[\"[7, 7] ***\"]"});
}

static void a_differing_snapshot_never_passes(void **state) {
    (void)state;
    Buffer error = {0};
    assert_true(directory_create(TEXT("snapshots/suite/t"), &error));
    write_file("snapshots/suite/t/s.json", "{\"at\": 0, \"pin\": \"***\", \"rows\": [1, 2]}");
    write_file("t.snag",
               "assert_snapshot(\"s\", #{ at: 1, pin: secret(`hunter${2}`), rows: [1, 3] }, [\"at\"]);");
    fail_each_allocation((Scenario){ONE_TEST, EXIT_RED, 0, "rows.1: expected 2, got 3"});
}

static void a_failing_request_never_passes(void **state) {
    (void)state;
    write_file("t.snag",
               "let password = secret(`hunter${2}`); print(password);\n"
               "let res = put(\"http://shop.test/\").query(\"q\", password).form(#{ a: 1 }).send();\n"
               "print_response(res); assert_eq(res.json(), #{ id: 8, tags: [] });");
    fail_each_allocation((Scenario){SERVICE ONE_TEST, EXIT_RED, 0, "assertion failed"});
}

static void no_kind_of_failure_ever_passes(void **state) {
    (void)state;
    write_file("throws.snag", "fn inner() { throw #{ code: 1 }; } [1].map(|n| inner());");
    write_file("syntax.snag", "let x = ;");
    write_file("cleanup.snag", "on_teardown(|| fail(\"left behind\")); skip(\"not today\");");
    write_file("asserts.snag", "assert_throws(|| [1, 2].map(|n| `${n}`));");
    fail_each_allocation(
        (Scenario){"test = [{ id = 'a', file = 'throws.snag' },\n"
                   "{ id = 'b', file = 'syntax.snag' }, { id = 'c', file = 'cleanup.snag' },\n"
                   "{ id = 'd', file = 'absent.snag' }, { id = 'e', file = 'asserts.snag' }]",
                   EXIT_RED, 0, "left behind"});
}

static void a_failing_after_all_never_passes(void **state) {
    (void)state;
    write_file("t.snag", "");
    write_file("after.snag", "print(1); throw 2;");
    fail_each_allocation(
        (Scenario){"after_all = 'after.snag'\n" ONE_TEST, EXIT_RED, 1, "after_all after.snag"});
}

static void a_failing_harness_survives(void **state) {
    (void)state;
    fail_each_allocation(
        (Scenario){"[harness]\ncommand = ['./absent', '{port}']\nenv = { TOKEN = '{port:b}' }\n"
                   "[variables]\nurls = ['{port}']\n" ONE_TEST,
                   EXIT_NOT_MADE, 0, "cannot run `./absent`"});
}

int main(int count, char **arguments) {
    // A harness is started by a second copy of this program.
    if (keeper_is_called_for(count, arguments))
        return keeper_main(arguments);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_language_survives),
        cmocka_unit_test(hooks_and_variables_survive),
        cmocka_unit_test(requests_survive),
        cmocka_unit_test(elaborate_requests_survive),
        cmocka_unit_test(a_differing_snapshot_never_passes),
        cmocka_unit_test(a_failing_request_never_passes),
        cmocka_unit_test(no_kind_of_failure_ever_passes),
        cmocka_unit_test(a_failing_after_all_never_passes),
        cmocka_unit_test(a_failing_harness_survives),
    };
    return cmocka_run_group_tests(tests, create_world, destroy_world);
}
