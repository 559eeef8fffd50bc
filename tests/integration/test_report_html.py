"""The HTML report, in headless Chromium."""

import json
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from support import response, wait_until

pytestmark = pytest.mark.release_only

FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync disable-dev-shm-usage window-size=1280,900"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [*FLAGS.split(), f"user-data-dir={tmp_path_factory.mktemp('chromium')}"]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


class Page:
    def __init__(self, browser, project):
        self.browser, self.project = browser, project

    def open(self):
        self.browser.get((self.project.dir / "out.html").as_uri())

    def show(self, tests, code=1, **summary):
        lines = [*tests, {"type": "summary", "total": len(tests), **summary}]
        self.project.write("run.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
        self.project.run("merge", "-q", "run.jsonl", "--report", "html:out.html", code=code)
        self.open()

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
        return self.browser.execute_script(script, selector)

    def names(self):
        return self.texts(".entry .name")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def timeline_pixel(self, x, y):
        """Red, green, blue and alpha at these fractions of the width and the height."""
        script = """const [canvas, x, y] = arguments;
            return [...canvas.getContext("2d").getImageData(canvas.width * x, canvas.height * y, 1, 1).data];"""
        return self.browser.execute_script(script, self.find("#timeline"), x, y)


@pytest.fixture
def page(browser, project):
    yield Page(browser, project)
    assert [line for line in browser.get_log("browser") if line["level"] == "SEVERE"] == []


def result(name, status="passed", suite="Shop", **more):
    identity = {"id": f"{suite}.toml::{name}", "test_id": name, "suite": suite, "suite_path": f"{suite}.toml"}
    return {**identity, "status": status, **more}


RUN = [
    result("lists", tags=["smoke"], duration_ms=400, output=["a needle"]),
    result(
        "pays",
        "failed",
        tags=["smoke"],
        started_ms=600,
        duration_ms=390,
        worker=1,
        message="expected 1, got 2 (line 3, position 4)",
    ),
    result("refunds", "skipped", message="dry run"),
    result(
        "exports", "timed_out", "Ledger", started_ms=500, duration_ms=500, message="timed out after 500ms"
    ),
]


def test_failures_come_first_and_are_open(page):
    page.show(RUN)
    assert page.find("h1").text.startswith("Failed 1 failed, 1 timed out, 1 skipped, 1 passed")
    assert page.names() == ["pays", "exports", "lists", "refunds"]
    assert page.texts(".entry[open] .name") == ["pays", "exports"]
    assert (page.texts(".expected"), page.texts(".actual")) == (["1"], ["2"])


def test_search_and_filters_narrow_the_list_together(page):
    page.show(RUN)
    page.find("#statuses [value=passed]").click()
    assert page.names() == ["lists"]
    page.find("#statuses [value=passed]").click()
    Select(page.find("#suite")).select_by_value("Shop.toml")
    assert page.names() == ["pays", "lists", "refunds"]
    Select(page.find("#tag")).select_by_value("smoke")
    assert page.names() == ["pays", "lists"]
    page.find("#search").send_keys("NEEDLE")
    assert (page.names(), page.find("#shown").text) == (["lists"], "1 of 4 tests")
    page.find("#search").send_keys(" nowhere")
    assert (page.names(), page.find("#shown").text) == ([], "No test matches")


def test_the_keyboard_is_enough(page):
    page.show(RUN)
    page.press("/", "lists", Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    wait_until(lambda: page.texts(".entry[open] .well") == ["a needle"], "the row to open")
    page.press(Keys.ESCAPE)
    assert len(page.names()) == 4


def test_the_timeline_draws_each_test_in_its_workers_lane_and_leads_to_it(page):
    page.show(RUN)
    passed, idle, failed = (page.timeline_pixel(x, y) for x, y in [(0.2, 0.2), (0.2, 0.7), (0.8, 0.7)])
    assert passed[1] > passed[0]
    assert failed[0] > failed[1]
    assert idle[3] == 0
    assert page.find("#timeline-hint").text == "3 tests on 2 workers"

    page.find("#statuses [value=failed]").click()
    assert page.timeline_pixel(0.2, 0.2)[3] < passed[3]
    canvas = page.find("#timeline")
    offset = (int(canvas.size["width"] * -0.3), int(canvas.size["height"] * -0.3))
    ActionChains(page.browser).move_to_element_with_offset(canvas, *offset).click().perform()
    assert "lists" in page.browser.switch_to.active_element.text
    assert "lists" in page.texts(".entry[open] .name")


def test_the_timeline_leaves_out_the_wait_for_the_first_test(page):
    page.show([result("late", started_ms=9000, duration_ms=100)], code=0)
    assert page.texts(".axis span") == ["9.00s", "9.10s"]
    assert page.timeline_pixel(0.1, 0.4)[3] > 0


def test_a_json_body_is_laid_out_with_every_token_as_it_came(page):
    body = r'{"id":12345678901234567891,"id":1.0,"a, \"b\": {":[ ],"list":[{"x":null}]}'
    sides = {"request": {"body": body[:-1]}, "response": {"body": body}}
    page.show([result("t", "failed", exchanges=[{"method": "PUT", "url": "/", "status": 200, **sides}])])
    not_json, laid_out = page.texts(".sides .well")
    assert not_json == body[:-1]
    assert laid_out.split("\n") == [
        "{",
        '  "id": 12345678901234567891,',
        '  "id": 1.0,',
        r'  "a, \"b\": {": [ ],',
        '  "list": [',
        "    {",
        '      "x": null',
        "    }",
        "  ]",
        "}",
    ]


def test_a_failed_hook_and_an_interrupt_head_the_list(page):
    error = {"stage": "after_all", "suite": "Shop", "suite_path": "Shop.toml", "message": "broke"}
    page.show(RUN[:2], code=2, errors=[error], interrupted=True)
    assert page.find("#verdict").text == "Interrupted"
    assert page.names() == ["after_all of Shop", "interrupted", "pays", "lists"]


def test_a_failure_shows_its_evidence_and_markup_in_it_stays_text(page, project):
    markup = "<!--<script></script><script>document.title = 'ran'</script><img src=x>"
    project.server.replies["/x"] = response(markup, 500)
    script = "let res = get(`${base_url}/x`).send(); // <b>\nprint(res.text); assert_ok(res); // </pre><img>"
    project.suite(f'title = "{markup}"', t=(script, f'name = "{markup}"\ntags = ["{markup}"]'))
    project.run("--report", "html:out.html", code=1)
    page.open()
    assert page.browser.title == "snag: FAILED"
    assert page.texts("img") == []
    assert page.names() == page.texts(".badge") == [markup]
    assert page.texts(".sides .well")[1].endswith(markup)
    assert page.texts(".source mark") == ["assert_ok"]
    assert [command.split()[0] for command in page.texts(".command pre")] == ["curl", "snag"]
    assert page.browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_the_theme_follows_the_system_and_the_button(page):
    def is_dark():
        return int(page.find("body").value_of_css_property("background-color").split(",")[1]) < 128

    for scheme in ["dark", "light"]:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        page.show(RUN)
        assert is_dark() == (scheme == "dark")
    page.find("#theme").click()
    assert is_dark()


def test_ten_thousand_tests_make_a_small_page_in_which_each_can_be_reached(page):
    page.show([result(f"t{number}", duration_ms=number) for number in range(10_000)], code=0)
    assert len(page.names()) == 200
    page.find("#more").click()
    assert len(page.names()) == 400
    page.find("#slowest button").click()
    assert page.texts(".entry[open] .name") == ["t9999"]
    page.find("#search").send_keys("t7777")
    assert page.names() == ["t7777"]


def test_without_scripts_the_failures_are_still_there(page):
    page.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        page.show(RUN)
        text = page.find("body").text
    finally:
        page.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert "test result: FAILED. 1 passed; 1 failed" in text
    assert "expected 1, got 2" in text
