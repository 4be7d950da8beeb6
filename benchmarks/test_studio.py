"""The studio's delays, timed inside Chromium from an input's event to the frame after its pictures have decoded."""

import itertools
import shutil
import statistics

import pytest

from support.studio import chromium, control, serving, watched_page

ROUNDS = 20
ENDLESS = "sketch {\n  require balance == 0.123456789\n}\n"
STOPWATCH = """([trigger, selector]) => {
  const watched = document.querySelector(selector);
  window.delay = new Promise((resolve, reject) => addEventListener(trigger, ({ timeStamp }) => {
    setTimeout(reject, 30000, new Error("no picture came"));
    new MutationObserver(async (_, observer) => {
      observer.disconnect();
      await Promise.all([...watched.querySelectorAll("img")].map((image) => image.decode())).catch(reject);
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    }).observe(watched, { subtree: true, childList: true, attributeFilter: ["src"] });
  }, { once: true, capture: true }));
}"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    with (
        serving(folder) as served,
        chromium(shutil.which("chromium")) as browser,
        watched_page(browser, served) as page,
    ):
        page.goto(f"{served.address}#generate")
        control(page, "Work 23").wait_for()
        yield page


@pytest.fixture
def report(page, capsys, benchmark):
    def measure(label, act, trigger, selector, target):
        delays = []

        def once():
            page.evaluate(STOPWATCH, [trigger, selector])
            act()
            delays.append(page.evaluate("delay"))

        benchmark.pedantic(once, rounds=ROUNDS, warmup_rounds=1)
        median, slowest = statistics.median(delays[1:]), max(delays[1:])
        benchmark.extra_info.update(median_ms=median, slowest_ms=slowest, target_ms=target)
        with capsys.disabled():
            print(f"\n{label}: median {median:.0f} ms, slowest {slowest:.0f} ms, target {target} ms")

    return measure


@pytest.mark.parametrize("example", ["red-corner", None])
def test_gallery(page, report, example):
    control(page, "Generate", "link").click()
    if example:
        control(page, "Examples", "combobox").select_option(example)
    else:
        control(page, "Sketch text", "textbox").fill("")
    page.get_by_text("Works 0 to 23").wait_for()
    report(f"gallery of 24, {example or 'no sketch'}", control(page, "Shuffle").click, "click", ".gallery", 300)


@pytest.mark.parametrize("searching", [False, True])
def test_keystroke(page, report, searching):
    if searching:
        control(page, "Generate", "link").click()
        control(page, "Sketch text", "textbox").fill(ENDLESS)
        control(page, "Cancel").wait_for()
    control(page, "Write", "link").click()
    control(page, "Examples", "combobox").select_option("double-line")
    page.get_by_role("button", name="vertical a at 190").first.press("Enter")
    page.keyboard.type(".1")  # so that each further digit gives a text that was never seen
    page.wait_for_timeout(500)
    digits = itertools.cycle("123456789")
    label = "keystroke during a search" if searching else "keystroke"
    report(label, lambda: page.keyboard.press(next(digits)), "keydown", "[data-flow=write] .frame", 50)
    assert page.locator(".progress").text_content().startswith("Searching") == searching


def test_first_gallery_on_an_empty_cache(page, tmp_path, monkeypatch, benchmark, capsys):
    monkeypatch.setenv("STIJL_CACHE", str(tmp_path))
    with serving(tmp_path) as served, watched_page(page.context.browser, served) as fresh:

        def opened():
            fresh.goto(f"{served.address}#generate")
            control(fresh, "Work 23").wait_for()

        benchmark.pedantic(opened, rounds=1)
    with capsys.disabled():
        print(f"\nfirst gallery on an empty cache: {benchmark.stats['max']:.1f} s")
