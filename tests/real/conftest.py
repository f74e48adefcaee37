import pytest
from support.k8s import Cluster


@pytest.fixture
def cluster(serve, tmp_path):
    """Kubernetes clients, and a server with no scenario yet."""
    return Cluster(serve(), tmp_path)
