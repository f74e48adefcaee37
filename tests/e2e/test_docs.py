"""Runs the examples in the docs: each yaml block is a scenario, and each sh block must pass."""

import os
import re
import subprocess

import pytest
from support.raceway import BUILD, ROOT, raceway

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(match[1], id=f"{page.name}:{text.count(chr(10), 0, match.start()) + 1}")
        for page in PAGES
        for text in [page.read_text()]
        for match in re.finditer(rf"^```{language}\n(.*?)^```$", text, re.S | re.M)
    ]


@pytest.mark.parametrize("scenario", blocks("yaml"))
def test_scenario(scenario):
    result = raceway("check", "/dev/stdin", input=scenario)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("script", blocks("sh"))
def test_script(script, tmp_path):
    environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, check=True, timeout=120)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
