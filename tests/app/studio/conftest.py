import pytest

from support.studio import POSTER, chromium, serving, watched_page


@pytest.fixture(scope="session")
def running_studio(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("studio"), "poster.stijl") as served:
        yield served


@pytest.fixture
def studio(running_studio):
    """A studio whose file holds the poster."""
    running_studio.file.write_text(POSTER, encoding="utf-8")
    return running_studio


@pytest.fixture(scope="module")
def browser(program):
    with chromium(program("chromium")) as launched:
        yield launched


@pytest.fixture
def page(browser, studio):
    with watched_page(browser, studio) as opened:
        opened.goto(studio.address)
        opened.get_by_role("img", name="Poster").wait_for()
        yield opened
