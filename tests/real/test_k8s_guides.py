"""The Kubernetes guides, followed as typed with the real Helm and kubectl."""

import shutil

import pytest
from support.docs import follow, section
from support.k8s import BUG_FOLDER, helm_program, kubectl_program
from support.raceway import BUILD


def follow_section(page, heading, folder):
    path = [BUILD, helm_program("3.19.0").parent, kubectl_program().parent]
    return follow(section(f"guides/{page}.md", heading), folder, path, HOME=str(folder))


def test_a_chart_installs_and_its_rollout_can_fail(tmp_path):
    assert follow_section("kubernetes", "Test a chart", tmp_path) == [0, 0, 0]


@pytest.mark.parametrize(
    ("heading", "status"),
    [("The install fails", 1), ("The upgrade fails, and then passes", 0), ("The fix", 0)],
)
def test_the_duplicate_binding(tmp_path, heading, status):
    shutil.copytree(BUG_FOLDER / "charts", tmp_path / "charts")
    assert follow_section("helm-duplicate-binding", heading, tmp_path) == [status]
