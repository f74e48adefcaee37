"""In a file of its own, so that the provider's long sleep overlaps other tests."""

from support.aws import CONFIGURATIONS, check_life, prepare


def test_a_network_balancer_is_applied_planned_and_destroyed(tmp_path, serve):
    check_life(prepare(tmp_path, CONFIGURATIONS / "nlb", "6.46.0"), serve(), resources=10)
