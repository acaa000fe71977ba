import os
import pwd

import pytest
from support.app import DUCKDB_VENV, ORDINARY_USER, App
from support.flatpak import FlatpakApp, Installation
from support.function_server import FunctionServer
from support.scripted_server import ScriptedServer

USERS = ["root", "ordinary-user"]
UNPRIVILEGED = ORDINARY_USER if os.getuid() == 0 else None


def pytest_addoption(parser):
    parser.addoption("--flatpak", action="store_true", help="run the guard tests in Flatpak too")


def pytest_generate_tests(metafunc):
    if "guarded_app" in metafunc.fixturenames:
        more = ["in-flatpak"] if metafunc.config.getoption("--flatpak") else []
        metafunc.parametrize("guarded_app", USERS + more, indirect=True)


def make_app(user):
    if user == "root" and os.getuid() != 0:
        pytest.skip("needs root")
    return App(None if user == "root" else UNPRIVILEGED)


@pytest.fixture
def server():
    scripted = ScriptedServer()
    yield scripted
    scripted.close()


@pytest.fixture
def functions():
    scripted = FunctionServer()
    yield scripted
    scripted.close()


@pytest.fixture
def app():
    """The program, run by whoever runs the tests."""
    own = App()
    yield own
    own.close()


@pytest.fixture(params=USERS)
def any_app(request):
    """The program as root and as an ordinary user, since firejail treats them differently."""
    chosen = make_app(request.param)
    yield chosen
    chosen.close()


@pytest.fixture(scope="session")
def flatpak_installation():
    made = Installation(pwd.getpwnam(UNPRIVILEGED) if UNPRIVILEGED else pwd.getpwuid(os.getuid()))
    yield made
    made.close()


@pytest.fixture
def flatpak_app(flatpak_installation):
    inside = FlatpakApp(flatpak_installation, UNPRIVILEGED)
    yield inside
    inside.close()


@pytest.fixture
def guarded_app(request):
    """The program with each launcher: as any_app, and with --flatpak as flatpak_app."""
    if request.param == "in-flatpak":
        yield request.getfixturevalue("flatpak_app")
    else:
        chosen = make_app(request.param)
        yield chosen
        chosen.close()


@pytest.fixture
def duckdb_venv():
    if not any(DUCKDB_VENV.glob("lib/*/site-packages/duckdb")):
        pytest.skip("needs the DuckDB that build-aux/test installs")
    return DUCKDB_VENV
