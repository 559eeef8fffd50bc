"""snag's generated tests beside Schemathesis, on Gitea. scripts/compare-schemathesis runs this.

Each tool gets a fresh Gitea with one ordinary user, one repository and one issue, that user's token, and the names of
the user and the repository. Requests, successes and server errors are counted from Gitea's logs, not from what the
tools say of themselves.
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.request import Request, urlopen

ORIGIN = "http://127.0.0.1:3000"
API = f"{ORIGIN}/api/v1"
RANDOM_REQUESTS = 10
LEAST_SPEEDUP = 50

# These would take the repository away from all that comes after them.
SPARED = [
    "DELETE /repos/{owner}/{repo}",
    "PATCH /repos/{owner}/{repo}",
    "POST /repos/{owner}/{repo}/transfer",
]

GITEA_SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron]
ENABLED = false
[log]
logger.router.MODE =
logger.access.MODE = file
ACCESS_LOG_TEMPLATE = {{.Ctx.Req.Method}} {{.Ctx.Req.URL.EscapedPath}} {{.ResponseWriter.Status}}
"""


@dataclass(frozen=True)
class Run:
    requests: int
    cpu_seconds: float
    reached: list[str]  # the operations that answered 2xx
    faults: list[str]  # the lines of Gitea's source that logged an error or panicked
    findings: int
    lines: int  # that it printed


def post(token: str, path: str, body: dict[str, object]) -> None:
    headers = {"Authorization": f"token {token}", "Content-Type": "application/json"}
    urlopen(Request(API + path, json.dumps(body).encode(), headers)).close()


def wait_for_description(server: "subprocess.Popen[bytes]") -> bytes:
    while server.poll() is None:
        try:
            with urlopen(f"{ORIGIN}/swagger.v1.json") as response:
                return bytes(response.read())
        except OSError:
            time.sleep(0.2)
    sys.exit("Gitea did not start; see its log")


@contextmanager
def fresh_gitea(folder: Path) -> Iterator[str]:
    """Gives the token. Leaves gitea.json, gitea.log and, once it has stopped, access.log in the folder."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as home, (folder / "gitea.log").open("w") as log:
        settings = Path(home, "app.ini")
        settings.write_text(GITEA_SETTINGS)
        gitea = ["env", f"HOME={home}", "gitea", f"--work-path={home}", f"--config={settings}"]
        user = ["--username=tester", "--email=tester@a.invalid", "--random-password", "--access-token"]
        subprocess.run([*gitea, "migrate"], stdout=log, check=True)
        created = subprocess.check_output(
            [*gitea, "admin", "user", "create", *user, "--must-change-password=false"], text=True
        )
        token = re.findall(r"\b[0-9a-f]{40}\b", created)[0]

        server = subprocess.Popen([*gitea, "web"], stdout=log, stderr=log)
        try:
            (folder / "gitea.json").write_bytes(wait_for_description(server))
            post(token, "/user/repos", {"name": "demo", "auto_init": True, "readme": "Default"})
            post(token, "/repos/tester/demo/issues", {"title": "First"})
            yield token
        finally:
            server.terminate()
            server.wait()
        # The first two are those above. What is not under the API is from Gitea's own git hooks.
        lines = Path(home, "log/access.log").read_text(errors="replace").splitlines(keepends=True)
        (folder / "access.log").write_text("".join([line for line in lines if " /api/v1/" in line][2:]))


def snag_command(folder: Path, token: str) -> list[str]:
    (folder / "login.snag").write_text(f'http_defaults(#{{ bearer: "{token}" }});')
    (folder / "suite.toml").write_text(f"""
        openapi = "gitea.json"
        before_all = "login.snag"
        timeout = "10m"
        variables.base_url = "{API}"
        [[test]]
        id = "api"
        generate.writes = true
        generate.requests = {RANDOM_REQUESTS}
        generate.exclude = {json.dumps(SPARED)}
        generate.values = {{ owner = "tester", repo = "demo" }}""")
    return [sys.argv[1], "run", "suite.toml", "--report=json:report.json"]


def schemathesis_command(folder: Path, token: str) -> list[str]:
    (folder / "schemathesis.toml").write_text('parameters = { owner = "tester", repo = "demo" }')
    return [
        *("schemathesis", "run", "gitea.json", f"--url={API}", f"--header=Authorization: Bearer {token}"),
        *(f"--max-examples={RANDOM_REQUESTS}", "--seed=1", "--generation-database=none"),
        # Gitea's schemes include `sudo`, and it refuses an ordinary user any request that has one.
        "--generation-with-security-parameters=false",
        *("--continue-on-failure", *(f"--exclude-name={name}" for name in SPARED)),
    ]


def snag_findings(output: str) -> int:
    causes = output.partition("\nfindings, by cause:\n")[2]
    unlisted = re.findall(r"^  and (\d+) more$", causes, re.MULTILINE)
    return len(re.findall(r"^  [a-z_]+: ", causes, re.MULTILINE)) + sum(map(int, unlisted))


def schemathesis_findings(output: str) -> int:
    return int(re.findall(r"(\d+) unique failures", output)[-1])


# Each tool's command, and the number of findings that its summary gives.
TOOLS: dict[str, tuple[Callable[[Path, str], list[str]], Callable[[str], int]]] = {
    "snag": (snag_command, snag_findings),
    "schemathesis": (schemathesis_command, schemathesis_findings),
}


def operation_patterns(description: Path) -> dict[str, re.Pattern[str]]:
    """By name, with literal segments before parameters, as a router tries them."""
    paths = json.loads(description.read_text())["paths"]
    patterns = {}
    for path in sorted(paths, key=lambda path: re.sub(r"\{.*?}", "~", path)):
        for method in paths[path]:
            route = "[^/]+".join(re.escape(literal) for literal in re.split(r"\{.*?}", path))
            patterns[f"{method.upper()} {path}"] = re.compile(f"{method.upper()} /api/v1{route}")
    return patterns


def operations_with_2xx(log: list[str], patterns: dict[str, re.Pattern[str]]) -> list[str]:
    found = set()
    for request, _, status in (line.rpartition(" ") for line in set(log)):
        # Gitea logs 0 for a 200 with no body.
        if status == "0" or status.startswith("2"):
            found.add(next((name for name, pattern in patterns.items() if pattern.fullmatch(request)), ""))
    return sorted(found - {""})


def fault_sites(log: str) -> list[str]:
    """One line reports all panics, so each goes by the top of its stack. The access log has none of them."""
    errors = re.findall(r"(\w+\.go:\d+)\S* \[E\] (?!PANIC)", log)
    panics = re.findall(r"\[E\] PANIC.*?/work/\S*/(\w+\.go:\d+)", log, re.DOTALL)
    return sorted({*errors, *panics})


def run_tool(tool: str, folder: Path) -> None:
    command, count_findings = TOOLS[tool]
    folder.mkdir(exist_ok=True)
    with fresh_gitea(folder) as token, (folder / "output.txt").open("w") as file:
        process = subprocess.Popen(command(folder, token), cwd=folder, stdout=file, stderr=file)
        _, _, usage = os.wait4(process.pid, 0)

    output = (folder / "output.txt").read_text(errors="replace")
    log = (folder / "access.log").read_text().splitlines()
    patterns = operation_patterns(folder / "gitea.json")
    run = Run(
        requests=len(log),
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        reached=operations_with_2xx(log, patterns),
        faults=fault_sites((folder / "gitea.log").read_text(errors="replace")),
        findings=count_findings(output),
        lines=output.count("\n"),
    )
    (folder / "run.json").write_text(json.dumps(asdict(run), indent=1))


def compare(snag: Run, peer: Run) -> bool:
    print(
        "| Tool | Requests | CPU | For each second of it | Operations with 2xx | Faults | Findings | Lines |"
    )
    print("| --- " * 8 + "|")
    for name, run in (("snag", snag), ("Schemathesis", peer)):
        print(
            f"| {name} | {run.requests:,} | {run.cpu_seconds:.1f} s | {run.requests / run.cpu_seconds:,.0f}",
            f"| {len(run.reached)} | {len(run.faults)} | {run.findings:,} | {run.lines:,} |",
        )

    speedup = (snag.requests / snag.cpu_seconds) / (peer.requests / peer.cpu_seconds)
    missed = sorted(set(peer.faults) - set(snag.faults))
    print(
        f"\nsnag sends {speedup:.0f} × as many requests for each second of CPU; the target is {LEAST_SPEEDUP} ×."
    )
    print(f"Faults that only Schemathesis met: {', '.join(missed) or 'none'}")
    return speedup >= LEAST_SPEEDUP and len(snag.reached) >= len(peer.reached) and not missed


def main() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("this must have no network but loopback; run scripts/compare-schemathesis")
    folder, tools = Path(sys.argv[2]), sys.argv[3:] or list(TOOLS)
    if not set(tools) <= set(TOOLS):
        sys.exit(f"the tools are {' and '.join(TOOLS)}")
    for tool in tools:
        run_tool(tool, folder / tool)

    results = [folder / tool / "run.json" for tool in TOOLS]
    if not all(result.exists() for result in results):
        sys.exit("the other tool has not run yet")
    sys.exit(0 if compare(*(Run(**json.loads(result.read_text())) for result in results)) else 1)


if __name__ == "__main__":
    main()
