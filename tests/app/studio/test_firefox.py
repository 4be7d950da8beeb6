"""One pass of each flow in Firefox, which Marionette drives with real keys and pointers."""

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

import stijl
from stijl.grammar.words import BLUE

from support.photographs import encoded
from support.studio import CANVAS, PATIENCE, POSTER, SKETCH, on_a_wall

PREFERENCES = {
    "network.dns.disabled": True,  # so that it reaches no other host
    "network.proxy.type": 0,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
FLOW = "section:not([hidden])"


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def until(self, condition):
        return Wait(self.driver, timeout=PATIENCE / 1000, interval=0.2).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_elements(By.CSS_SELECTOR, f"{FLOW} {selector}"))[0]

    def click(self, label):
        self.find(f'[aria-label="{label}"]:enabled').click()

    def wait_for_text(self, words):
        self.until(lambda: words in self.find("textarea").get_property("value"))

    def drag(self, canvas, start, end):
        frame, mouse = self.find(".frame").rect, self.driver.actions.sequence("pointer", "mouse")
        start, end = (
            (round(frame["x"] + frame["width"] * x / canvas[0]), round(frame["y"] + frame["height"] * y / canvas[1]))
            for x, y in (start, end)
        )
        mouse.pointer_move(*start).pointer_down().pointer_move(*end).pointer_up().perform()

    def exported(self, label, name):
        self.click(f"{label} as .stijl")
        file = self.downloads / name
        return stijl.parse(self.until(lambda: file.exists() and file.read_text()))


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    preferences = PREFERENCES | {"browser.download.dir": str(folder)}
    options = {"headless": True, "prefs": preferences, "gecko_log": str(folder / "gecko.log")}
    driver = Marionette(bin=program("firefox-esr"), app="fxdesktop", port=0, **options)
    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=768)
        yield Page(driver, folder)
    finally:
        driver.cleanup()


@pytest.fixture
def page(firefox, studio):
    firefox.driver.navigate(studio.address)
    firefox.driver.execute_script(
        """const faults = (document.body.dataset.faults = "", document.body.dataset);
        window.addEventListener("error", ({ message }) => (faults.faults += message));
        window.addEventListener("unhandledrejection", ({ reason }) => (faults.faults += reason));""",
        sandbox=None,
    )
    yield firefox
    assert firefox.driver.find_element(By.TAG_NAME, "body").get_attribute("data-faults") == ""


def test_write(page, studio):
    page.find(".segment")
    page.drag(CANVAS, (100, 300), (160, 300))
    page.find('[aria-label^="vertical a at 16"], [aria-label^="vertical a at 159"]')
    page.click("Blue")
    page.drag(CANVAS, (300, 450), (300, 450))
    page.wait_for_text("blue from a to right, q to bottom")
    page.find("textarea").send_keys("\noops")
    page.find(".lines .problem")
    page.find("textarea").send_keys(Keys.CONTROL, "z")
    page.until(lambda: page.find(".legality").text == "Legal")
    page.find(".save").click()
    page.until(lambda: "blue" in studio.file.read_text())
    assert page.exported("Export", "poster.stijl") == stijl.parse(studio.file.read_text())


def test_generate(page):
    page.driver.find_element(By.LINK_TEXT, "Generate").click()
    page.find("textarea").clear()
    page.find("textarea").send_keys(SKETCH)
    page.until(
        lambda: "style paper" in page.find(".progress").text and not page.find(".picked").get_property("disabled")
    )
    page.click("Work 5")
    page.click("Favourite")
    (work,) = page.exported("Export the favourites", "favourites.stijl")
    assert work.same_geometry(stijl.generate(SKETCH, 6, seed=1)[5])


def test_validate(page, tmp_path):
    (tmp_path / "wall.png").write_bytes(encoded(on_a_wall(POSTER)))
    page.driver.find_element(By.LINK_TEXT, "Validate").click()
    page.driver.execute_script("arguments[0].hidden = false", [page.find("[name=file]")])  # keys can then reach it
    page.find("[name=file]").send_keys(str(tmp_path / "wall.png"))
    page.find(".frame:not([hidden]) .segment")
    page.find(".turn").click()
    page.wait_for_text("canvas 500 x 400")
    photograph, frame = page.find(".photograph").rect, page.find(".frame").rect
    assert photograph == pytest.approx(frame, abs=1)
    page.click("Blue")
    page.drag((600, 500), (450, 300), (450, 300))
    (work,) = page.exported("Export", "wall.stijl")
    assert [paint[1:5] for paint in work.paints if paint.color == BLUE] == [pytest.approx((300, 100, 500, 400), abs=2)]
