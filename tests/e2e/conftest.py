import pytest
from support.desktop import Desktop
from support.window import Window


def interleave(*groups):
    places = {item: index / len(group) for group in groups for index, item in enumerate(group)}
    return sorted(places, key=places.get)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    in_window, others = [], []
    for item in items:
        if "desktop" in item.fixturenames:
            item.add_marker("window")
            in_window.append(item)
        else:
            others.append(item)
        item.add_marker(pytest.mark.filterwarnings("ignore:Atspi:DeprecationWarning"))
    # Workers take tests in batches, and one left with all the slow ones would finish alone.
    if hasattr(config, "workerinput"):
        items[:] = interleave(in_window, others)


@pytest.fixture(scope="session")
def desktop():
    private = Desktop()
    yield private
    private.close()


@pytest.fixture
def window(desktop, app):
    """Call start() with the arguments. The test fails unless the program then quits cleanly."""
    driver = Window(desktop, app)
    yield driver
    driver.close()


@pytest.fixture
def any_window(desktop, any_app):
    """The same, as root and as an ordinary user."""
    driver = Window(desktop, any_app)
    yield driver
    driver.close()
