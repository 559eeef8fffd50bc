"""Tests that make requests. After each one, every contestant checks the status and one JSON field."""

import json
from dataclasses import dataclass, replace

from arena import Arena, Traffic
from measure import Contestant, Results, Verdict, Workload, at_most, ratio

K6_RUN = ["k6", "run", "--no-usage-report", "--quiet", "--address="]

# Newman is given this fraction of the work, or a round would take minutes.
NEWMAN_SHARE = 0.1


@dataclass(frozen=True)
class Load:
    """Each test has a connection of its own, and makes all of its requests on it."""

    url: str
    tests: int = 1
    requests: int = 1
    concurrent: bool = False

    @property
    def traffic(self) -> Traffic:
        return Traffic(connections=self.tests, requests=self.tests * self.requests)

    @property
    def workers(self) -> int:
        return self.tests if self.concurrent else 1


def floor(arena: Arena, load: Load) -> Contestant:
    mode = "threads" if load.concurrent else "serial"
    return Contestant(
        "floor", [arena.floor, load.url, str(load.tests), str(load.requests), mode], load.traffic
    )


def snag(arena: Arena, load: Load) -> Contestant:
    script = f"""
        for i in 0..{load.requests} {{
            let res = get("{load.url}").send();
            assert_status(res, 200);
            assert_eq(res.json().id, 42);
        }}"""
    command = [str(arena.snag), arena.suite("http", script, load.tests), f"--jobs={load.workers}"]
    return Contestant("snag", command, load.traffic, prints=f"ok. {load.tests} passed")


def hurl(arena: Arena, load: Load) -> Contestant:
    entry = (
        f'GET {load.url}\n[Options]\nrepeat: {load.requests}\nHTTP 200\n[Asserts]\njsonpath "$.id" == 42\n'
    )
    files = [arena.write(f"hurl/{index}.hurl", entry) for index in range(load.tests)]
    options = ["--test", f"--jobs={load.workers}", "--cacert", arena.environment["SSL_CERT_FILE"]]
    return Contestant("Hurl", ["hurl", *options, *files], load.traffic, rf"Succeeded files: +{load.tests} ")


def k6(arena: Arena, load: Load) -> Contestant:
    scenario = {
        "executor": "per-vu-iterations",
        "vus": load.workers,
        "iterations": load.tests // load.workers,
    }
    options = {
        "scenarios": {"tests": scenario},
        "noVUConnectionReuse": True,
        "thresholds": {"checks": ["rate==1"]},
    }
    script = f"""
        import http from "k6/http";
        import {{ check }} from "k6";
        export const options = {json.dumps(options)};
        export default function () {{
            for (let i = 0; i < {load.requests}; i++) {{
                check(http.get("{load.url}"), {{ status: (r) => r.status === 200, id: (r) => r.json().id === 42 }});
            }}
        }}"""
    checks = rf"checks_succeeded\.*: 100.00% +{2 * load.traffic.requests} out of"
    return Contestant("k6", [*K6_RUN, arena.write("k6.js", script)], load.traffic, checks)


def newman(arena: Arena, whole: Load) -> Contestant:
    tests, requests = (max(1, round(count * NEWMAN_SHARE)) for count in (whole.tests, whole.requests))
    load = replace(whole, tests=tests, requests=requests)
    checks = [
        "pm.test('status', () => pm.response.to.have.status(200));",
        "pm.test('id', () => pm.expect(pm.response.json().id).to.equal(42));",
    ]
    headers = [{"key": "Connection", "value": "close"}] if load.tests > 1 else []
    item = {
        "request": {"method": "GET", "url": load.url, "header": headers},
        "event": [{"listen": "test", "script": {"exec": checks}}],
    }
    collection = arena.write("newman.json", json.dumps({"info": {"name": "bench"}, "item": [item]}))
    count = load.traffic.requests
    options = [f"--iteration-count={count}", "--ssl-extra-ca-certs", arena.environment["SSL_CERT_FILE"]]
    name = "Newman" if load == whole else f"Newman, {count:,} requests only"
    assertions = rf"assertions │ +{2 * count} │ +0 │"
    return Contestant(
        name, ["newman", "run", collection, *options], load.traffic, assertions, reduced=load != whole
    )


def contestants(arena: Arena, load: Load) -> list[Contestant]:
    # Newman cannot run tests at the same time.
    peers = [hurl(arena, load), k6(arena, load), *([] if load.concurrent else [newman(arena, load)])]
    return [floor(arena, load), snag(arena, load), *peers]


def against_floor(results: Results, limit: float) -> Verdict:
    return at_most("time against the floor", ratio(results, "snag", "floor"), limit)


def ahead_of_peers(results: Results) -> list[Verdict]:
    peers = [name for name in results if name not in ("snag", "floor")]
    return [at_most(f"time against {peer}", ratio(results, "snag", peer), 1) for peer in peers]


def startup(arena: Arena) -> Workload:
    everyone = contestants(arena, Load(arena.url("/order")))
    return Workload("One test, one request", everyone, "floor", lambda results: [against_floor(results, 0.5)])


def many_tests(arena: Arena) -> Workload:
    def judge(results: Results) -> list[Verdict]:
        return [against_floor(results, 1.05), *ahead_of_peers(results)]

    load = Load(arena.url("/order"), tests=arena.scaled(2000))
    return Workload(
        f"{load.tests:,} tests of one request, one at a time", contestants(arena, load), "floor", judge
    )


def https(arena: Arena) -> Workload:
    def judge(results: Results) -> list[Verdict]:
        return [against_floor(results, 1), *ahead_of_peers(results)]

    load = Load(arena.url("/order", tls=True), tests=arena.scaled(2000))
    title = f"{load.tests:,} tests of one HTTPS request, one at a time"
    return Workload(title, contestants(arena, load), "floor", judge)


def keep_alive(arena: Arena) -> Workload:
    load = Load(arena.url("/order", tls=True), tests=arena.scaled(2000))
    without = replace(snag(arena, load), name="without keep_alive")
    environment = arena.write("keep-alive.toml", "[http]\nkeep_alive = true\n")
    command = [*without.command, "--env-file", environment]
    kept = Contestant("snag", command, Traffic(connections=1, requests=load.tests), prints=without.prints)

    def judge(results: Results) -> list[Verdict]:
        return [at_most("time against the same tests without it", ratio(results, "snag", without.name), 0.2)]

    title = f"{load.tests:,} tests of one HTTPS request, with keep_alive"
    return Workload(title, [without, kept], without.name, judge)


def many_requests(arena: Arena) -> Workload:
    load = Load(arena.url("/order"), requests=arena.scaled(10_000))
    title = f"One test of {load.requests:,} requests"
    return Workload(title, contestants(arena, load), "floor", lambda results: [against_floor(results, 1.05)])


def concurrency(arena: Arena) -> Workload:
    def judge(results: Results) -> list[Verdict]:
        return [
            against_floor(results, 1.05),
            at_most("peak memory", results["snag"].peak_megabytes, 65, "MB"),
        ]

    load = Load(arena.url("/slow"), tests=arena.scaled(1000), concurrent=True)
    title = f"{load.tests:,} tests of a 100 ms endpoint, all at once"
    return Workload(title, contestants(arena, load), "floor", judge)
