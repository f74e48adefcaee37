"""Real clients reach their own timeouts under --fast-forward. The benchmark says how soon."""

import pytest
from support import waiting
from support.docs import follow
from support.k8s import helm_program
from support.raceway import BUILD, ROOT


@pytest.mark.parametrize(
    "work",
    [waiting.terraform_timeout, waiting.waiter_timeout, waiting.ticker],
)
def test_the_client_does_what_it_does_in_real_time(tmp_path, work):
    times = waiting.perform(work(tmp_path))
    assert times.wall < times.client


@pytest.mark.parametrize("page", ["docs/guides/fast-forward.md", "README.md"])
def test_the_example(tmp_path, page):
    sections = (ROOT / page).read_text().split("\n## ")
    (text,) = [section for section in sections if "never-ready.yaml" in section]
    path = [BUILD, helm_program("3.19.0").parent]
    assert follow(text, tmp_path, path, HOME=str(tmp_path)) == [0, 1]
