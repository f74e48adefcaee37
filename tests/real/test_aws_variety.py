"""In a file of its own, so that the provider's long sleep overlaps other tests."""

from support.aws import CONFIGURATIONS, check_life, prepare


def test_balancers_of_every_type_are_applied_planned_and_destroyed(tmp_path, serve):
    check_life(prepare(tmp_path, CONFIGURATIONS / "variety", "6.46.0"), serve(), resources=18)
