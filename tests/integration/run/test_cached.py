"""`cached`: one worker calls the closure, and the others wait for its value."""

import json
import signal
import threading

import pytest

from support import hang, response

SECRET = "Zq81-x7Lw-02mK"


def many(script, count=8):
    return {f"t{index}": script for index in range(count)}


def meeting(server, path, count):
    """The path answers only once that many requests are waiting for it."""
    barrier = threading.Barrier(count)
    server.replies[path] = lambda handler: response(str(barrier.wait(20)))


def test_the_closure_is_called_once_and_each_test_gets_a_copy(project, server):
    data = "#{ list: [1, 2.5, 'c', blob(2, 7), (), 1..3], big: parse_json(\"99999999999999999999\") }"
    script = f"""let value = cached("k", "1m", || {{ sleep_ms(50); get("/login").send(); {data} }});
        assert_eq(value, {data}); value.list.push(3);"""
    project.suite(**many(script, 16))
    project.run("-j", "8")
    assert server.paths() == ["/login"]


def test_an_old_value_is_made_again(project):
    script = """let first = cached("k", "1h", || 1); sleep_ms(30);
        print([first, cached("k", "1h", || 2), cached("k", "20ms", || 3), cached("k", "1h", || 4)]);"""
    assert project.passes(script) == ["[1, 1, 3, 3]"]


def test_values_may_be_replaced_while_others_copy_them(project):
    script = 'for n in 0..200 { assert_eq(cached("k", "1ms", || #{ a: ["text"] }), #{ a: ["text"] }); sleep_ms(0.1); }'
    project.suite(**many(script))
    project.run("-j", "8")


def test_the_key_is_per_base_url(project):
    script = """print(cached("k", "1m", || 1)); print(cached("other", "1m", || 2));
        let base_url = `${base_url}/v2`; print(cached("k", "1m", || 3));"""
    assert project.passes(script) == ["1", "2", "3"]


def test_an_error_is_not_kept_and_fails_only_its_own_test(project, server):
    def first_fails(handler):
        return response(status=500 if len(server.seen) == 1 else 200)

    server.replies["/login"] = first_fails
    project.suite(**many('cached("k", "1m", || { sleep_ms(50); assert_ok(get("/login").send()); 1 });'))
    statuses = sorted(test["status"] for test in project.results("-j", "8", code=1).values())
    assert (statuses, len(server.seen)) == (["failed"] + ["passed"] * 7, 2)


@pytest.mark.slow
def test_when_the_closure_times_out_a_waiter_calls_its_own(project, server):
    meeting(server, "/meet", 2)
    project.suite(
        maker=('cached("k", "1m", || { get("/meet").send(); loop { sleep_ms(5); } });', 'timeout = "1s"'),
        waiter='get("/meet").send(); assert_eq(cached("k", "1m", || 2), 2);',
    )
    tests = project.results("-j", "2", code=1)
    assert (tests["maker"]["status"], tests["waiter"]["status"]) == ("timed_out", "passed")


@pytest.mark.slow
def test_a_waiter_keeps_its_own_deadline(project, server):
    meeting(server, "/meet", 2)
    meeting(server, "/done", 2)
    project.suite(
        maker='cached("k", "1m", || { get("/meet").send(); get("/done").send(); 1 });',
        waiter=(
            'on_teardown(|| get("/done").send()); get("/meet").send(); cached("k", "1m", || 2);',
            'timeout = "1s"',
        ),
    )
    tests = project.results("-j", "2", code=1)
    assert (tests["maker"]["status"], tests["waiter"]["status"]) == ("passed", "timed_out")


def test_an_interrupt_ends_the_maker_and_the_waiters(project, server):
    server.replies["/login"] = hang
    project.suite(**many('get("/start").send(); cached("k", "1m", || get("/login").send().status);', 4))
    process = project.start("-j", "4")
    server.wait_for("/start", 4)
    server.wait_for("/login")
    process.send_signal(signal.SIGINT)
    assert "4 skipped" in project.finish(process, 130)


def test_a_closure_may_ask_for_its_own_key(project):
    project.suite(**many('assert_eq(cached("k", "1m", || cached("k", "1m", || 1) + 1), 2);'))
    project.run("-j", "8")


def test_a_closure_that_needs_itself_for_ever_fails(project):
    script = 'fn value() { cached("k", "1m", || value()) } value();'
    assert "Stack overflow" in project.fails(script)


@pytest.mark.parametrize("count", [2, 3])
def test_closures_that_ask_for_each_others_keys_do_not_deadlock(project, server, count):
    meeting(server, "/meet", count)
    script = 'assert_eq(cached("k{}", "1m", || {{ get("/meet").send(); cached("k{}", "1m", || 7) }}), 7);'
    project.suite(**{f"t{index}": script.format(index, (index + 1) % count) for index in range(count)})
    project.run("-j", str(count))


@pytest.mark.parametrize("value", ['get("/").send()', "[|| 1]", '#{ a: get("/") }'])
def test_only_data_passes(project, value):
    assert "only data can pass between tests" in project.fails(f'cached("k", "1m", || {{ {value} }});')


@pytest.mark.parametrize(
    ("before", "closure"),
    [
        ("", 'get("/small").send().json().access_token'),
        ("", '{ get("/large").send(); 1 }'),
        ("", 'secret(read_text("s.txt"))'),
        ("", '#{ password: read_text("s.txt") }'),
        ("", 'cached("inner", "1m", || { get("/small").send(); 1 })'),
        ('secret(read_text("s.txt"));', '[`x${read_text("s.txt")}`]'),
        ('get("/small").send();', '{ get("/small").send(); 1 }'),
        ('cached("inner", "1m", || { get("/small").send(); 1 });', 'cached("inner", "1m", || 2)'),
    ],
)
def test_what_the_closure_learnt_is_masked_in_every_test_that_gets_the_value(
    project, server, before, closure
):
    server.replies["/small"] = response(json.dumps({"access_token": SECRET}))
    server.replies["/large"] = response(json.dumps({"padding": "." * 100_000, "access_token": SECRET}))
    show = 'print(read_text("s.txt"));'
    project.suite(
        files={"s.txt": SECRET},
        maker=f'{before} cached("k", "1m", || {closure});',
        taker='cached("k", "1m", || fail("made twice"));' + show,
        stranger=show,
    )
    tests = project.results("-j", "1")
    assert (tests["taker"]["output"], tests["stranger"]["output"]) == (["***"], [SECRET])


def test_the_makers_other_secrets_stay_its_own(project):
    maker = f'secret("{SECRET}"); cached("k", "1m", || 1);'
    project.suite(maker=maker, taker=f'cached("k", "1m", || 2); print("{SECRET}");')
    assert project.results("-j", "1")["taker"]["output"] == [SECRET]
