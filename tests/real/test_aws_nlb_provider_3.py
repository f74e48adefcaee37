"""In a file of its own, so that the provider's long sleep overlaps other tests."""

from support.aws import APPLY, EMPTY_PLAN, prepare_fixture, succeed


def test_a_network_balancer_is_applied_planned_and_destroyed(tmp_path, serve):
    folder, server = prepare_fixture(tmp_path, "nlb", "3.28.0"), serve()
    succeed(folder, server, *APPLY)
    assert len(server.state()["elbv2.targets@us-east-1"]) == 3
    succeed(folder, server, *EMPTY_PLAN)
    succeed(folder, server, *APPLY, "-destroy")
    assert [kind for kind in server.state() if kind.startswith("elbv2.")] == []
