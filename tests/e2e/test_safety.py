"""Nothing real is touched by mistake: the sealed environment, real state, and scratch copies."""

import json
import os
import subprocess

import pytest
from support.raceway import raceway

INHERITED = [
    "AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_STS", "AWS_CONFIG_FILE",
    "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "BOTO_CONFIG",
    "TF_AWS_STS_ENDPOINT", "TF_TOKEN_example_test", "KUBECONFIG", "KUBE_CONFIG_PATHS", "KUBE_TOKEN",
    "KUBE_HOST", "KUBERNETES_SERVICE_HOST", "HELM_KUBEAPISERVER", "HELM_KUBECONTEXT", "OSB_URL",
    "HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "Https_Proxy", "ALL_PROXY",
    "all_proxy", "NO_PROXY", "no_proxy", "ftp_proxy", "grpc_proxy", "npm_config_https_proxy",
]  # fmt: skip
DIRTY = {**os.environ, **dict.fromkeys(INHERITED, "inherited"), "GOPROXY": "kept"}


def check_sealed(listing):
    env = dict(entry.split("=", 1) for entry in listing.split("\0") if entry)
    assert [name for name, value in env.items() if value == "inherited"] == []
    assert env["GOPROXY"] == "kept"
    for name in ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "all_proxy", "AWS_ENDPOINT_URL"]:
        assert env[name] == env["RACEWAY_URL"]
    assert env["NO_PROXY"] == env["no_proxy"] == "127.0.0.1,localhost,::1,a.test,b.test"
    assert env["AWS_EC2_METADATA_DISABLED"] == "true"
    return env


def test_run_seals_the_environment():
    script = 'cat "$AWS_CONFIG_FILE" "$AWS_SHARED_CREDENTIALS_FILE" >&2 && env -0'
    options = ["--allow-host", "a.test", "--allow-host=b.test"]
    result = raceway("run", *options, "--", "sh", "-c", script, env=DIRTY)
    check_sealed(result.stdout)
    assert result.stderr.startswith("raceway: 0 calls")


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_the_env_file_seals_a_shell_and_its_paths_stay_text(serve, tmp_path, shell):
    folder = tmp_path / "it's $(touch made) `touch made`"
    folder.mkdir()
    server = serve("", "--allow-host", "a.test", "--allow-host", "b.test", folder=folder)
    listing = subprocess.check_output(
        [shell, "-euc", '. "$0"; env -0', server.dir / "env"], env=DIRTY, cwd=tmp_path, text=True
    )
    assert check_sealed(listing)["RACEWAY_DIR"] == str(server.dir)
    assert not (tmp_path / "made").exists()


def state(kind, mode="managed", **attributes):
    resource = {"mode": mode, "type": kind, "name": "x", "instances": [{"attributes": attributes}]}
    return json.dumps({"version": 4, "resources": [resource]})


ARN = "arn:aws:elasticloadbalancing:us-east-1:{}:targetgroup/a/0123456789abcdef"
OWN_ARN = ARN.format("000000000000")
REAL = state("aws_lb_target_group", arn=ARN.format("123456789012"))
LOCAL_BACKEND = json.dumps({"backend": {"type": "local", "config": {"path": "states/live"}}})


def attachment_beside_own_balancer(balancer):
    resources = [state("aws_elb", id="web", arn=OWN_ARN), state("aws_elb_attachment", elb=balancer)]
    return json.dumps({"resources": [json.loads(each)["resources"][0] for each in resources]})


def lay_out(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        ({"terraform.tfstate": REAL}, []),
        ({"terraform.tfstate": state("aws_instance", id="i-1", tags={"a": OWN_ARN})}, []),
        ({"terraform.tfstate": state("kubernetes_role", metadata=[{"uid": "1-2-3"}])}, []),
        ({"terraform.tfstate": state("helm_release", id="web")}, []),
        ({"terraform.tfstate": '{"modules": [{"resources": {"aws_elb.x": {}}}]}'}, []),
        ({"terraform.tfstate": attachment_beside_own_balancer("live")}, []),
        ({"terraform.tfstate": REAL[:-9]}, []),
        ({"terraform.tfstate.d/live/terraform.tfstate": REAL}, []),
        ({"in [fra]/terraform.tfstate": REAL}, ["-chdir=in [fra]"]),
        ({"infra/terraform.tfstate": REAL}, ["cd infra && terraform apply"]),
        ({"states/live": REAL}, ["-state=states/live"]),
        ({"infra/states/live": REAL}, ["terraform -chdir=infra apply -state states/live"]),
        ({"envs/a/main.tf": "", "envs/a/terraform.tfstate": REAL}, []),
        ({"main.tf": 'terraform {\n backend "local" { path = "s/live" }\n}', "s/live": REAL}, []),
        ({"a.tf": 'backend "local" { workspace_dir = "w" }', "w/x/terraform.tfstate": REAL}, []),
        ({"states/live": REAL, ".terraform/terraform.tfstate": LOCAL_BACKEND}, []),
    ],
)
def test_real_state_stops_a_run_before_it_starts(tmp_path, files, arguments):
    lay_out(tmp_path, files)
    result = raceway("run", "--", "sh", "-c", "touch started", *arguments, cwd=tmp_path)
    assert "--scratch" in result.stderr
    assert result.returncode == 125
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize(
    "text",
    [
        "",
        '{"version": 4, "resources": []}',
        state("aws_lb_target_group", arn=OWN_ARN),
        state("aws_vpc", mode="data", id="vpc-1"),
        state("random_id", id="x"),
        attachment_beside_own_balancer("web"),
    ],
)
def test_other_state_does_not(tmp_path, text):
    lay_out(tmp_path, {"terraform.tfstate": text, "testdata/sample.tfstate": REAL})
    assert raceway("run", "--", "true", cwd=tmp_path).returncode == 0


def test_state_that_terraform_s_variables_name_is_checked_too(tmp_path):
    lay_out(tmp_path, {"live": REAL})
    environment = {**os.environ, "TF_CLI_ARGS_apply": "-state=live"}
    assert raceway("run", "--", "true", cwd=tmp_path, env=environment).returncode == 125


def test_a_scratch_copy_leaves_real_state_out(tmp_path):
    lay_out(tmp_path, {"terraform.tfstate": REAL, "main.tf": ""})
    result = raceway("run", "--scratch", "--", "ls", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "main.tf\n")
    assert "leaves out" in result.stderr
    result = raceway("run", "--scratch", "--", "echo", f"-chdir={tmp_path}", cwd=tmp_path)
    assert "does not keep that file out of reach" in result.stderr
    assert result.returncode == 125


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_a_scratch_copy_resolves_relative_paths_and_lets_no_write_through(tmp_path):
    provider = ".terraform/providers/terraform-provider-aws_v1"
    lay_out(
        tmp_path,
        {
            "envs/dev/main.tf": 'module "a" { source = "../../modules/a" }',
            f"envs/dev/{provider}": "",
            "envs/dev.tfvars": "vars ",
            "modules/a/main.tf": 'module "b" { source = "../b" }',
            "modules/b/data": "b ",
            "linked/data": "linked ",
            "unrelated/data": "",
        },
    )
    work = tmp_path / "envs/dev"
    for program in [work / provider, work / "terraform-provider-mine", tmp_path / "linked/data"]:
        program.touch()
        program.chmod(0o755)
    (work / "script").symlink_to(tmp_path / "linked/data")
    (work / "link").symlink_to(tmp_path / "linked")
    (work / "to-be-made").symlink_to(tmp_path / "linked/new")
    before = snapshot(tmp_path)
    script = f"""
        top=$(dirname "$(dirname "$PWD")")
        set -- link/data "$top/modules/b/data" ../dev.tfvars
        cat "$@"; readlink {provider}; ls "$top"
        for file in "$@" main.tf to-be-made script terraform-provider-mine
        do echo changed >>"$file"; done
    """
    result = raceway("run", "--scratch", "--", "sh", "-ec", script, cwd=work)
    assert result.stdout == f"linked b vars {work / provider}\nenvs\nlinked\nmodules\n"
    assert result.returncode == 0
    assert snapshot(tmp_path) == before


def test_an_example_that_uses_its_root_module(tmp_path):
    lay_out(tmp_path, {"main.tf": "root", "examples/a/main.tf": 'module "m" { source = "../.." }'})
    script = 'cat "$(dirname "$(dirname "$PWD")")/main.tf"'
    result = raceway("run", "--scratch", "--", "sh", "-c", script, cwd=tmp_path / "examples/a")
    assert result.stdout == "root"


def test_paths_in_a_script_and_paths_with_spaces(tmp_path):
    lay_out(tmp_path, {"work/bin/t.sh": 'cat ../fix/f "$1"', "fix/f": "a", "my modules/f": "b"})
    command = ["sh", "bin/t.sh", "../my modules/f"]
    assert raceway("run", "--scratch", "--", *command, cwd=tmp_path / "work").stdout == "ab"
