import pytest
from support import users
from support.raceway import Server


@pytest.fixture
def serve(tmp_path_factory):
    """Starts servers: serve(SCENARIO_TEXT, *options). Each must exit cleanly when the test ends."""
    servers = []

    def start(scenario="", *options, folder=None):
        servers.append(Server(folder or tmp_path_factory.mktemp("server"), scenario, options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(params=users.KINDS)
def user(request):
    with users.user_of_kind(request.param) as each:
        yield each
