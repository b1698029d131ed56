import pytest

from review_assist_ui.window import MainWindow
from tests.matters import coded_matter, copy_of
from tests.ui.reviewer import Reviewer


@pytest.fixture(autouse=True)
def own_preferences(tmp_path, monkeypatch):
    monkeypatch.setenv("REVIEW_ASSIST_CONFIG", str(tmp_path / "config"))


@pytest.fixture
def open_window(qtbot):
    """`open_window(matter)` shows the real window on it, as the reviewer Tester; with none, on Start."""
    windows = []

    def show(matter=None, *, learns=False):
        window = MainWindow()
        windows.append(window)
        window.preferences.put("reviewer", "Tester")
        window.resize(1366, 768)
        window.preferences.put("learns_while_coding", learns)
        if matter is None:
            window.show_start()
        else:
            window.open_matter(matter.path)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    yield show
    for window in windows:
        window.close_matter()
        window.close()
        window.deleteLater()


@pytest.fixture
def settle(qtbot):
    """`settle(window)` waits until every read and write on a thread has landed."""

    def wait(window):
        for _ in range(3):
            qtbot.wait(1)
            qtbot.waitUntil(lambda: not window.context.is_busy, timeout=30_000)

    return wait


@pytest.fixture
def show_page(open_window, settle):
    """`show_page(matter, name)` gives the page, with `wait` and the lists that it has `opened` set on it."""

    def show(matter, name):
        window = open_window(matter)
        page = window.show_page(name)
        page.opened, page.wait = [], lambda: settle(window)
        page.context.show_documents = lambda ids, title: page.opened.append(list(ids))
        page.wait()
        return page

    return show


@pytest.fixture
def matter(template, tmp_path):
    """A copy of the folder that the test's module gives as `template`."""
    with copy_of(template, tmp_path) as copy:
        yield copy


@pytest.fixture
def trained_matter(trained_folder, tmp_path):
    """A copy of 80 planted texts, the first 60 coded for Pricing, and trained."""
    with copy_of(trained_folder, tmp_path) as matter:
        yield matter


@pytest.fixture(scope="session")
def trained_folder(tmp_path_factory):
    with coded_matter(tmp_path_factory.mktemp("trained")) as matter:
        matter.train("Pricing")
    return matter.path


@pytest.fixture
def sit_down(open_window, qtbot):
    """`sit_down(matter)` gives a Reviewer at the window."""
    return lambda matter=None, **options: Reviewer(qtbot, open_window(matter, **options))
