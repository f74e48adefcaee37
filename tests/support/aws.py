"""What the tests of Terraform's AWS provider share."""

import json
import re
import shutil
import subprocess

from support.raceway import ROOT
from support.real import terraform, terraform_init

CONFIGURATIONS = ROOT / "tests" / "real" / "aws"
FIXTURES = CONFIGURATIONS / "fixtures"
EMPTY_PLAN = ("plan", "-detailed-exitcode", "-input=false", "-no-color")
APPLY = ("apply", "-auto-approve", "-input=false", "-no-color")


def prepare(tmp_path, source, version):
    """An initialised copy of a configuration, on that version of the provider."""
    folder = shutil.copytree(source, tmp_path / "configuration")
    main = folder / "main.tf"
    assert "endpoints {" not in main.read_text()
    main.write_text(re.sub(r'version = "[\d.]+"', f'version = "{version}"', main.read_text()))
    terraform_init(folder, aws=version)
    return folder


def add_fixture(folder, name):
    """Makes `folder` a module of one of the fixtures."""
    folder.mkdir(exist_ok=True)
    shutil.copy(FIXTURES / f"{name}.tf", folder / "main.tf")
    shutil.copy(FIXTURES / "vars.tf", folder)
    return folder


def prepare_fixture(tmp_path, name, version):
    """A fixture as a root of its own, in a network that is taken on trust."""
    folder = add_fixture(tmp_path / name, name)
    network = {"vpc": "vpc-0123456789abcdef0", "subnets": ["subnet-0123456789abcdef0"]}
    (folder / "terraform.tfvars.json").write_text(json.dumps(network))
    terraform_init(folder, aws=version)
    return folder


def run_terraform(folder, server, *arguments):
    return subprocess.run(
        [terraform(), *arguments], cwd=folder, env=server.env, capture_output=True, text=True
    )


def succeed(folder, server, *arguments):
    done = run_terraform(folder, server, *arguments)
    assert done.returncode == 0, done.stdout[-20000:] + done.stderr
    return done.stdout
