"""Terraform makes a network around classic balancers, changes it and takes it down."""

import shutil

from support.aws import APPLY, CONFIGURATIONS, EMPTY_PLAN, FIXTURES, add_fixture, succeed
from support.raceway import raceway
from support.real import terraform_init

SECOND = "-var=second=true"

# The provider has to clear away this balancer's interfaces itself before their group can go.
SCENARIO = """
faults:
  - {match: elb.DeleteLoadBalancer, object: own, settle: failed}
expect:
  - {match: ec2.DeleteNetworkInterface, status: 200, total: 2}
  - {leftover: "*"}
  - {finding: aws.unsupported}
"""


def test_a_network_is_made_changed_and_destroyed(tmp_path, serve):
    folder = shutil.copytree(CONFIGURATIONS / "network", tmp_path / "network")
    terraform_init(folder, aws="6.46.0")
    server = serve(SCENARIO)
    succeed(folder, server, *APPLY)
    succeed(folder, server, *EMPTY_PLAN)
    assert raceway("run", "--", "true", cwd=folder).returncode == 0
    succeed(folder, server, *APPLY, SECOND)
    succeed(folder, server, *EMPTY_PLAN, SECOND)
    succeed(folder, server, *APPLY, SECOND, "-destroy")
    assert server.verdict()["passed"], server.verdict()
    assert not [kind for kind in server.state() if "interfaces" in kind]


def test_an_old_provider_can_do_so_too(tmp_path, serve):
    """It asks about ClassicLink, sends empty parameters and watches a detachment its own way."""
    folder = add_fixture(tmp_path / "old", "vpc")
    balancer = (FIXTURES / "classic.tf").read_text().replace("var.subnets", "[aws_subnet.s.id]")
    (folder / "classic.tf").write_text(balancer.replace("var.sg", "aws_security_group.g.id"))
    terraform_init(folder, aws="3.28.0")
    server = serve("faults: [{match: elb.DeleteLoadBalancer, settle: failed}]")
    succeed(folder, server, *APPLY)
    succeed(folder, server, *APPLY, "-destroy")
    verdict = server.verdict()
    assert (verdict["passed"], verdict["leftovers"], verdict["findings"]) == (True, [], [])
