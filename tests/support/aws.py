"""What the tests of Terraform's AWS provider share."""

import json
import re
import shutil
import subprocess

from support.raceway import ROOT, raceway
from support.real import terraform, terraform_init

CONFIGURATIONS = ROOT / "tests" / "real" / "aws"
APPLY = ("apply", "-auto-approve", "-input=false", "-no-color")


def prepare(tmp_path, source, version):
    """An initialised copy of a configuration, on that version of the provider."""
    folder = shutil.copytree(source, tmp_path / "configuration")
    main = folder / "main.tf"
    assert "endpoints {" not in main.read_text()
    main.write_text(re.sub(r'version = "[\d.]+"', f'version = "{version}"', main.read_text()))
    terraform_init(folder, aws=version)
    return folder


def check_life(folder, server, resources):
    """Apply, an empty plan and destroy. The provider sleeps for a minute if there is a balancer."""

    def succeed(*arguments):
        done = subprocess.run(
            [terraform(), *arguments], cwd=folder, env=server.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr

    succeed(*APPLY)
    kinds = ("loadbalancers", "targetgroups", "listeners", "targets")
    assert sum(len(server.state()[f"elbv2.{kind}@us-east-1"]) for kind in kinds) == resources

    # `run` takes this state for Raceway's own, attachments included, but not in another account.
    state = (folder / "terraform.tfstate").read_text()
    assert sum(len(each["instances"]) for each in json.loads(state)["resources"]) == resources
    assert raceway("run", "--", "true", cwd=folder).returncode == 0
    (folder.parent / "terraform.tfstate").write_text(state.replace("0" * 12, "123456789012"))
    assert raceway("run", "--", "true", cwd=folder.parent).returncode == 125

    succeed("plan", "-detailed-exitcode", "-input=false", "-no-color")
    succeed(*APPLY, "-destroy")
    assert [kind for kind in server.state() if kind.startswith("elbv2.")] == []
