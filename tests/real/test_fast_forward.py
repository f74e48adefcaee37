"""Real clients reach their own timeouts under --fast-forward. The benchmark says how soon."""

import pytest
from support import waiting


@pytest.mark.parametrize(
    "work",
    [waiting.terraform_timeout, waiting.helm_timeout, waiting.waiter_timeout, waiting.ticker],
)
def test_the_client_does_what_it_does_in_real_time(tmp_path, work):
    times = waiting.perform(work(tmp_path))
    assert times.wall < times.client
