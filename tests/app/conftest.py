import pytest

from subnat_gdi.app.server import running

from .tab import Tab
from .user import User


@pytest.fixture(scope="session")
def server():
    with running() as started:
        yield started


@pytest.fixture
def tab(server):
    return Tab(server.address)


@pytest.fixture
def user(browser, server, tmp_path):
    started = User(browser, server.address, tmp_path)
    yield started
    started.page.close()
    assert started.faults == []
    assert all(url.startswith((server.address, "data:", "blob:")) for url in started.requests)
