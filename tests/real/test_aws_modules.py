"""What the most used modules for VPCs and balancers do, and what Ansible waits for."""

import json
import shutil

from support.aws import APPLY, CONFIGURATIONS, EMPTY_PLAN
from support.key_pair import new_key_pair
from support.raceway import raceway
from support.real import terraform, terraform_init

# The provider has to wait for each of these.
SCENARIO = """
faults:
  - {match: iam.UploadServerCertificate, lag: {from: elbv2.CreateListener, calls: 1}}
  - {match: elbv2.DeleteListener, lag: {from: references, calls: 1}}
  - {match: ["ec2.*NatGateway", "ec2.CreateVpcEndpoint"], times: always, settle: {calls: 1}}
expect:
  - {match: elbv2.CreateListener, error: CertificateNotFound, total: 1}
  - {match: iam.DeleteServerCertificate, error: DeleteConflict, total: 1}
  - {leftover: "*"}
  - {finding: aws.unsupported}
"""


def test_a_balancer_with_its_whole_network_is_applied_planned_and_destroyed(tmp_path):
    folder = shutil.copytree(CONFIGURATIONS / "modules", tmp_path / "modules")
    for name, text in zip(("certificate.pem", "key.pem"), new_key_pair(), strict=True):
        (folder / name).write_text(text)
    (folder / "scenario.yaml").write_text(SCENARIO)
    terraform_init(folder, aws="6.46.0")
    steps = (APPLY, EMPTY_PLAN, (*APPLY, "-destroy"))
    script = " && ".join(" ".join([str(terraform()), *step]) for step in steps)
    report = tmp_path / "report"
    options = ("scenario.yaml", "--fast-forward", "--report", report)
    done = raceway("run", *options, "--", "sh", "-c", script, cwd=folder)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    assert json.loads((report / "verdict.json").read_text())["notes"] == []
    key_line = (folder / "key.pem").read_text().splitlines()[1]
    assert not [path for path in report.iterdir() if key_line in path.read_text()]


def test_ansible_can_wait_for_a_classic_balancer(tmp_path):
    listener = {"protocol": "http", "load_balancer_port": 80, "instance_port": 80}
    balancer = {"name": "web", "zones": ["us-east-1a"], "listeners": [listener], "wait": True}
    tasks = [
        {
            "amazon.aws.elb_classic_lb": {
                **balancer,
                "state": state,
                "wait_timeout": 20,
            }
        }
        for state in ("present", "absent")
    ]
    play = {"hosts": "localhost", "gather_facts": False, "tasks": tasks}
    (tmp_path / "site.yml").write_text(json.dumps([play]))
    done = raceway("run", "--", "ansible-playbook", "site.yml", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "changed=2" in done.stdout
