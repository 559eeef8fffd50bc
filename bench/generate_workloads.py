"""Generated tests: how many requests they send for each second of CPU, and whether their memory grows with the number."""

import json
import subprocess

from arena import Arena, installed
from measure import Contestant, Results, Verdict, Workload, at_most

LEAST_SPEEDUP = 50

INFO = {"title": "Orders", "version": "1"}
ORDER = {"type": "object", "required": ["id", "items"], "properties": {"id": {"type": "integer"}}}
PARAMETERS = {
    "limit": {"type": "integer", "minimum": 1, "maximum": 50},
    "status": {"enum": ["open", "paid", "shipped"]},
    "sku": {"type": "string", "pattern": "^[A-Z]{3}-[0-9]{4}$"},
    "since": {"type": "string", "format": "date-time"},
    "tags": {"type": "array", "items": {"type": "string"}},
}
OPERATION = {
    "parameters": [{"name": name, "in": "query", "schema": schema} for name, schema in PARAMETERS.items()],
    "responses": {"200": {"description": "An order", "content": {"*/*": {"schema": ORDER}}}},
}


def counted(arena: Arena, name: str, command: list[str], prints: str) -> Contestant:
    """Both tools send the same requests on every run, so a first run counts them."""
    before = arena.traffic()
    subprocess.run(command, cwd=arena.directory, env=arena.environment, check=True, capture_output=True)
    return Contestant(name, command, arena.traffic_since(before), prints=prints, cpu_timed=True)


def snag(arena: Arena, name: str, requests: int) -> Contestant:
    """nginx accepts any query, so the findings that say so are allowed."""
    manifest = f"""
        openapi = {{ source = "generate.json", allow = [{{ kind = "request" }}] }}
        variables.base_url = "{arena.url("")}"
        [[test]]
        id = "api"
        generate = {{ requests = {requests} }}"""
    command = [str(arena.snag), arena.write(f"generate-{requests}.toml", manifest)]
    return counted(arena, name, command, "ok. 1 passed")


def schemathesis(arena: Arena, requests: int) -> Contestant:
    """Its check of the same finding is left out."""
    command = ["schemathesis", "run", "generate.json", f"--url={arena.url('')}", "--phases=fuzzing"]
    command += [
        f"--max-examples={requests}",
        "--generation-deterministic",
        "--exclude-checks=negative_data_rejection",
    ]
    return counted(arena, "Schemathesis", command, r"\d+ generated, \d+ passed")


def random_requests(arena: Arena) -> Workload:
    """scripts/compare-schemathesis measures the same on a real service."""
    paths = {"/order": {"get": OPERATION}}
    arena.write("generate.json", json.dumps({"openapi": "3.0.3", "info": INFO, "paths": paths}))
    requests = arena.scaled(50_000)
    many, few = snag(arena, "snag", requests), snag(arena, "snag, a tenth", requests // 10)
    peers = [schemathesis(arena, arena.scaled(1_000))] if installed("schemathesis") else []

    def judge(results: Results) -> list[Verdict]:
        growth = results[many.name].peak_megabytes / results[few.name].peak_megabytes
        verdicts = [at_most("memory against a tenth of the requests", growth, 1.1)]
        rates = {name: each.contestant.traffic.requests / each.seconds for name, each in results.items()}
        if peer := rates.get("Schemathesis"):
            own = rates[many.name]
            target = f"requests for each second of CPU: at least {LEAST_SPEEDUP} × Schemathesis's"
            measured = f"{own / peer:.0f} × ({own:,.0f} against {peer:,.0f})"
            verdicts.append(Verdict(target, measured, own / peer >= LEAST_SPEEDUP))
        return verdicts

    title = f"CPU for {requests:,} generated requests to one operation (Schemathesis: a fiftieth)"
    return Workload(title, [many, few, *peers], many.name, judge)
