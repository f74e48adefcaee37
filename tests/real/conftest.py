import pytest
from support.browser import LAPTOP
from support.chromium import start_chromium
from support.firefox import start_firefox
from support.k8s import Cluster


@pytest.fixture
def cluster(serve, tmp_path):
    """Kubernetes clients, and a server with no scenario yet."""
    return Cluster(serve(), tmp_path)


@pytest.fixture(scope="module")
def chromium():
    with start_chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def firefox():
    with start_firefox() as browser:
        yield browser


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    browser = request.getfixturevalue(request.param)
    browser.resize(*LAPTOP)
    browser.problems.clear()
    yield browser
    browser.navigate("about:blank")
    assert browser.problems == []
