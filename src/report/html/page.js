// Builds the report from the JSON in the page. Whatever came from a run is added as a text node, never as
// markup. Only a page of rows exists at a time, and a row's details are built when it is opened.
"use strict";

const PAGE_SIZE = 200;
const OPEN_FAILURES = 10;
const SLOWEST_COUNT = 10;
const LONGEST_ONE_LINE_BODY = 40;
const STATUSES = {
  error: { label: "ERROR", title: "Errors" },
  failed: { label: "FAIL", title: "Failed" },
  timed_out: { label: "TIME", title: "Timed out" },
  skipped: { label: "SKIP", title: "Skipped" },
  passed: { label: "PASS", title: "Passed" },
};

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const duration = (ms) => (ms < 1000 ? `${ms}ms` : `${(Math.round(ms / 10) / 100).toFixed(2)}s`);
const isRed = (entry) => ["error", "failed", "timed_out"].includes(entry.status);

// Children are nodes or strings; a falsy one is left out.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function button(className, onClick, ...children) {
  const node = element("button", className, children);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

// The data

// A failed hook or an interrupt has a `stage`, and is given what else a test has.
function toEntry([part, object]) {
  if (!object.stage) return { ...object, part };
  const name = object.stage === "interrupted" ? object.stage : `${object.stage} of ${object.suite}`;
  return { ...object, name, id: object.suite_path, status: "error", tags: [], warnings: [], earlier_failures: [] };
}

const rank = (entry) => (entry.stage ? 0 : isRed(entry) ? 1 : 2);
const summary = JSON.parse(byId("summary-data").textContent);
const entries = JSON.parse(byId("entry-data").textContent).map(toEntry).sort((a, b) => rank(a) - rank(b));
const started = entries.filter((entry) => entry.attempts > 0);
const suites = new Map(entries.map((entry) => [entry.suite_path, entry.suite]));
const opened = new Set(entries.filter(isRed).slice(0, OPEN_FAILURES));
const view = { status: "", matching: entries, first: 0, last: 0 };

function searchText(entry) {
  const requests = entry.exchanges.map((exchange) => exchange.url);
  const parts = [entry.name, entry.id, entry.suite, entry.tags, entry.message, entry.output, requests];
  return (entry.searchText ??= parts.flat().join("\n").toLowerCase());
}

// What an open row shows

const section = (title, ...children) => element("section", "", element("h3", "", title), children);
const well = (...children) => element("pre", "well", children);
const faint = (text) => element("span", "faint", text);

// The two sides of each "expected X, got Y" get a colour each.
function messageLine(line) {
  const start = line.indexOf("expected ");
  const middle = start < 0 ? -1 : line.indexOf(", got ", start);
  if (middle < 0) return line;
  const expected = start + "expected ".length;
  return [
    line.slice(0, expected),
    element("span", "expected", line.slice(expected, middle)),
    ", got ",
    element("span", "actual", line.slice(middle + ", got ".length)),
  ];
}

// The place that ends a message is no part of the value before it.
function messageWell(message) {
  const [place = ""] = message.match(/ \(line \d+, position \d+\)$/) ?? [];
  const lines = message.slice(0, message.length - place.length).split("\n");
  return element("pre", "well message", lines.map((line, index) => [index > 0 && "\n", messageLine(line)]), faint(place));
}

function sourceSection({ location, source_line: source, source_column: column }, label = "") {
  const place = label + (location.line ? `${location.file}:${location.line}:${location.column}` : location.file);
  if (!source) return section(place);
  const before = [...source].slice(0, Math.max(column - 1, 0)).join("");
  const [, token, after] = source.slice(before.length).match(/^(\w+|.?)(.*)$/su);
  const line = [faint(`${location.line} │ `), before, element("mark", "", token || " "), after];
  return section(place, element("pre", "well source", line));
}

function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

// JSON that came on one line is laid out token by token: parsing it would round large numbers and drop
// repeated keys.
function laidOut(body) {
  if (body.length <= LONGEST_ONE_LINE_BODY || body.trim().includes("\n") || !isJson(body)) return body;
  let depth = 0;
  const newLine = (step) => "\n" + "  ".repeat((depth += step));
  return body.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") return token + newLine(1);
    if (token === "}" || token === "]") return newLine(-1) + token;
    if (token === ",") return token + newLine(0);
    return token === ":" ? ": " : token.trim();
  });
}

function side(title, message) {
  const headers = message.headers.map(({ name, value }) => [faint(`${name}: `), value, "\n"]);
  return section(title, well(headers, message.body && headers.length > 0 && "\n", laidOut(message.body)));
}

function exchangeRows(exchange, index, all) {
  const dropped = exchange.number - (all[index - 1]?.number ?? 0) - 1;
  const good = exchange.status && exchange.status < 400 && !exchange.error;
  const result = [exchange.status, exchange.error].filter(Boolean).join(", then ") || "no response";
  const line = element(
    "div",
    "exchange",
    element("b", "", exchange.method),
    element("span", "url", exchange.url),
    element("span", `result ${good ? "passed" : "failed"}`, result),
    element("span", "time", duration(exchange.duration_ms)),
  );
  const { request, response } = exchange;
  return [
    dropped > 0 && element("div", "exchange faint", `… ${counted(dropped, "request")} not shown`),
    line,
    request && element("div", "sides", side("Request", request), response && side("Response", response)),
  ];
}

// The clipboard is closed to pages served over plain HTTP. The text is then left selected.
function command(title, text) {
  const line = well(text);
  const copy = button("", async () => {
    getSelection().selectAllChildren(line);
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    copy.textContent = copied ? "Copied" : "Selected";
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  }, "Copy");
  return section(title, element("div", "command", line, copy));
}

function account(entry) {
  const repeatable = entry.exchanges.findLast((exchange) => exchange.curl);
  const masked = repeatable?.curl_masked ? " (--show-secrets gives the real command)" : "";
  const notes = (title, texts) => texts.length > 0 && section(title, texts.map((text) => well(text)));
  return element(
    "div",
    "account",
    entry.message && messageWell(entry.message),
    entry.location && sourceSection(entry),
    entry.called_from && sourceSection(entry.called_from, "Called from "),
    entry.hint && section("Hint", well(entry.hint)),
    entry.output.length > 0 && section("Output", well(entry.output.join("\n"))),
    notes("Warnings", entry.warnings),
    entry.exchanges.length > 0 && section("Requests", entry.exchanges.map(exchangeRows)),
    notes("Earlier failures", entry.earlier_failures),
    repeatable && command(`Repeat the request${masked}`, repeatable.curl),
    entry.rerun && command("Run only this test", entry.rerun),
    element("div", "identity", [entry.id, entry.script].filter(Boolean).join("  ·  ")),
  );
}

// The list

function rowSummary(entry) {
  return element(
    "summary",
    "",
    element("span", "status", STATUSES[entry.status].label),
    element("span", "name", entry.name),
    entry.tags.map((tag) => element("span", "badge", tag)),
    entry.attempts > 1 && element("span", "badge skipped", `${entry.attempts} attempts`),
    entry.warnings.length > 0 && element("span", "badge skipped", counted(entry.warnings.length, "warning")),
    element("span", "suite", suites.size > 1 && entry.suite),
    element("span", "time", !entry.stage && duration(entry.duration_ms)),
  );
}

function row(entry) {
  const details = element("details", `entry ${entry.status}`, rowSummary(entry));
  const follow = () => {
    if (details.open && details.children.length === 1) details.append(account(entry));
    if (details.open) opened.add(entry);
    else opened.delete(entry);
  };
  details.open = opened.has(entry);
  follow();
  details.addEventListener("toggle", follow);
  return details;
}

function showMore() {
  const rows = view.matching.slice(view.last, view.last + PAGE_SIZE).map(row);
  byId("entries").append(...rows);
  view.last += rows.length;
  const left = view.matching.length - view.last;
  byId("more").hidden = left === 0;
  byId("more").textContent = `Show more (${left.toLocaleString("en")} left)`;
  return rows;
}

function showFrom(first) {
  view.first = view.last = first;
  byId("entries").replaceChildren();
  showMore();
  byId("earlier").hidden = first === 0;
  const tests = view.matching.filter((entry) => !entry.stage).length;
  const all = counted(summary.total, "test");
  const some = view.matching.length ? `${tests.toLocaleString("en")} of ${all}` : "No test matches";
  byId("shown").textContent = view.matching.length === entries.length ? all : some;
}

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [suite, tag] = [byId("suite"), byId("tag")].map((select) => select.selectedIndex > 0 && select);
  view.matching = entries.filter(
    (entry) =>
      (!view.status || entry.status === view.status) &&
      (!suite || entry.suite_path === suite.value) &&
      (!tag || entry.tags.includes(tag.value)) &&
      words.every((word) => searchText(entry).includes(word)),
  );
  for (const choice of byId("statuses").children) choice.setAttribute("aria-pressed", choice.value === view.status);
  showFrom(0);
  drawTimeline();
}

function clearFilters() {
  byId("filters").reset();
  view.status = "";
  applyFilters();
}

// Opens an entry's row and moves there, from the timeline or the slowest tests.
function reveal(entry) {
  if (!view.matching.includes(entry)) clearFilters();
  const index = view.matching.indexOf(entry);
  opened.add(entry);
  showFrom(index - (index % PAGE_SIZE));
  const details = byId("entries").children[index - view.first];
  details.scrollIntoView();
  details.firstChild.focus({ preventScroll: true });
}

function fillSelect(select, everything, options) {
  select.append(new Option(everything, ""));
  for (const [value, label] of options) select.append(new Option(label, value));
  select.hidden = options.length === 0;
}

function statusChoice(status, title, count) {
  const choose = () => {
    view.status = view.status === status ? "" : status;
    applyFilters();
  };
  const choice = button(status, choose, title, element("b", "", count.toLocaleString("en")));
  choice.value = status;
  return choice;
}

function setUpFilters() {
  byId("statuses").append(statusChoice("", "All", entries.length));
  for (const [status, { title }] of Object.entries(STATUSES)) {
    const count = entries.filter((entry) => entry.status === status).length;
    if (count > 0) byId("statuses").append(statusChoice(status, title, count));
  }
  const tags = [...new Set(entries.flatMap((entry) => entry.tags))].sort();
  fillSelect(byId("tag"), "All tags", tags.map((tag) => [tag, tag]));
  const suiteOptions = [...suites].map(([path, title]) => [path, `${title} (${path})`]).sort();
  fillSelect(byId("suite"), "All suites", suites.size > 1 ? suiteOptions : []);

  byId("search").addEventListener("input", applyFilters);
  for (const id of ["suite", "tag"]) byId(id).addEventListener("change", applyFilters);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => showMore()[0].firstChild.focus());
  byId("earlier").addEventListener("click", () => showFrom(0));
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") clearFilters();
    if (event.key !== "/" || event.target === byId("search")) return;
    event.preventDefault();
    byId("search").focus();
  });
}

// The timeline has a lane for each worker; in a merged run, for each worker of each report.

function groupIntoLanes(tests) {
  const byWorker = new Map();
  for (const test of [...tests].sort((a, b) => a.part - b.part || a.worker - b.worker)) {
    const key = `${test.part}/${test.worker}`;
    if (!byWorker.has(key)) byWorker.set(key, []);
    byWorker.get(key).push(test);
  }
  return [...byWorker.values()];
}

const lanes = groupIntoLanes(started);
const laneHeight = Math.min(22, Math.max(320 / lanes.length, 0.5));
// It begins with the first test, since a harness can take far longer to start than the tests take to run.
const timelineStart = started.reduce((start, test) => Math.min(start, test.started_ms), started[0]?.started_ms ?? 0);
const timelineEnd = started.reduce((end, test) => Math.max(end, test.started_ms + test.duration_ms), timelineStart + 1);

// In pixels. Even the quickest test is wide enough to see and to point at.
function bar(test, canvasWidth) {
  const scale = (canvasWidth - 2) / (timelineEnd - timelineStart);
  return { left: (test.started_ms - timelineStart) * scale, width: Math.max(test.duration_ms * scale - 1, 2) };
}

// Tests that the filters hide are faint. Red ones are drawn last, so that nothing covers them.
function drawTimeline() {
  const canvas = byId("timeline");
  const [width, height] = [canvas.clientWidth, lanes.length * laneHeight];
  canvas.style.height = `${height}px`;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const matching = new Set(view.matching);
  for (const status of Object.keys(STATUSES).reverse()) {
    context.fillStyle = getComputedStyle(canvas).getPropertyValue(`--${status}-fill`);
    lanes.forEach((lane, index) => {
      for (const test of lane.filter((candidate) => candidate.status === status)) {
        const place = bar(test, width);
        context.globalAlpha = matching.has(test) ? 0.9 : 0.15;
        context.fillRect(place.left, index * laneHeight, place.width, Math.max(laneHeight * 0.8, 1));
      }
    });
  }
}

function testAt({ offsetX, offsetY }) {
  const canvasWidth = byId("timeline").clientWidth;
  const under = (lanes[Math.floor(offsetY / laneHeight)] ?? []).filter((test) => {
    const { left, width } = bar(test, canvasWidth);
    return offsetX >= left - 1 && offsetX <= left + width + 1;
  });
  return under.find(isRed) ?? under[0];
}

function setUpTimeline() {
  const canvas = byId("timeline");
  const overview = `${counted(started.length, "test")} on ${counted(lanes.length, "worker")}`;
  const point = (test) => {
    byId("timeline-hint").textContent = test ? `${duration(test.duration_ms)}  ${test.name}` : overview;
    canvas.style.cursor = test ? "pointer" : "";
  };
  point(null);
  canvas.setAttribute("aria-label", `${overview}, over ${duration(timelineEnd - timelineStart)}`);
  canvas.addEventListener("mousemove", (event) => point(testAt(event)));
  canvas.addEventListener("mouseleave", () => point(null));
  canvas.addEventListener("click", (event) => testAt(event) && reveal(testAt(event)));
  addEventListener("resize", drawTimeline);
  byId("timeline-start").textContent = duration(timelineStart);
  byId("timeline-end").textContent = duration(timelineEnd);
  byId("timeline-section").hidden = started.length === 0;
}

function showSlowest() {
  const slowest = [...started].sort((a, b) => b.duration_ms - a.duration_ms).slice(0, SLOWEST_COUNT);
  for (const test of slowest) {
    const share = element("span", "bar");
    share.style.width = `${(100 * test.duration_ms) / Math.max(slowest[0].duration_ms, 1)}%`;
    const label = [element("span", "name", test.name), element("span", "time", duration(test.duration_ms))];
    byId("slowest").append(element("li", "", button(test.status, () => reveal(test), label, share)));
  }
  byId("slowest-section").hidden = slowest.length === 0;
}

// The head of the page

function showHeader() {
  const verdicts = { ok: ["Passed", "passed"], FAILED: ["Failed", "failed"], interrupted: ["Interrupted", "skipped"] };
  [byId("verdict").textContent, byId("verdict").className] = verdicts[document.documentElement.dataset.verdict];
  const present = Object.keys(STATUSES).filter((status) => summary[status] > 0);
  const counts = present.map((status) => `${summary[status].toLocaleString("en")} ${STATUSES[status].title.toLowerCase()}`);
  if (summary.errors.length > 0) counts.unshift(counted(summary.errors.length, "error"));
  byId("headline").textContent = `${counts.join(", ") || "no tests"} in ${duration(summary.duration_ms)}`;
  const shard = summary.shard ? ` · shard ${summary.shard.index}/${summary.shard.count}` : "";
  byId("subject").textContent = (suites.size > 4 ? counted(suites.size, "suite") : [...suites.values()].join(", ")) + shard;
  for (const status of present) {
    const share = element("span", status);
    share.style.flexGrow = summary[status];
    byId("meter").append(share);
  }
}

function setUpTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const use = (dark) => {
    root.dataset.theme = dark ? "dark" : "light";
    byId("theme").textContent = dark ? "Light theme" : "Dark theme";
    drawTimeline();
  };
  use(system.matches);
  system.addEventListener("change", () => use(system.matches));
  byId("theme").addEventListener("click", () => use(root.dataset.theme !== "dark"));
}

byId("page").hidden = false;
showHeader();
setUpFilters();
setUpTimeline();
showSlowest();
setUpTheme();
applyFilters();
byId("plain").remove();
