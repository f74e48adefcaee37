"""Runs the examples in the docs: each yaml block is a scenario, and each sh block must pass."""

import re

import pytest
from support.docs import PAGES, blocks, shell
from support.raceway import BUILD, ROOT, raceway, upstream_options


def examples(language):
    return [pytest.param(text, id=where) for where, text in blocks(language).items()]


@pytest.mark.parametrize("scenario", examples("yaml"))
def test_scenario(scenario):
    result = raceway("check", *upstream_options(scenario), "/dev/stdin", input=scenario)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("script", examples("sh"))
def test_script(script, tmp_path):
    result = shell(script, tmp_path, [BUILD])
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
