"""Nothing real is touched by mistake: the sealed environment."""

import os
import subprocess

import pytest
from support.files import lay_out, snapshot
from support.raceway import RACEWAY, raceway
from support.tfstate import REAL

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


def test_the_wrapper_runs_the_next_terraform_on_the_path(serve, tmp_path):
    folder = tmp_path / "it's [a] $(folder)"
    folder.mkdir()
    first, second = serve(folder=folder), serve()
    lay_out(tmp_path, {"bin/terraform": '#!/bin/sh\n"$@"', "live": REAL})
    (tmp_path / "bin/terraform").chmod(0o755)
    script = f"""
        . "$0"; . "$1"; . "$0"
        ! command -v tofu
        terraform printf '<%s>' "a b" "$TF_WORKSPACE"
        terraform sh -c 'exit 7' || printf $?
        terraform rm live || printf $?
        terraform curl -fso /dev/null "$RACEWAY_URL/version"
        {RACEWAY} run -- terraform sh -c 'curl -fso /dev/null "$RACEWAY_URL/version"'
    """
    result = subprocess.run(
        ["sh", "-euc", script, first.dir / "env", second.dir / "env"],
        env={"PATH": f"{tmp_path}/bin:/usr/bin:/bin"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stdout) == (0, "<a b><raceway>7125"), result.stderr


@pytest.mark.parametrize("name", ["kubeconfig", "ca.pem", "aws-credentials"])
def test_a_file_of_the_user_is_kept_in_a_folder_that_raceway_has_used(serve, tmp_path, name):
    folder = serve(folder=tmp_path).dir
    with (folder / name).open("a") as file:
        file.write("\n" * (name != "aws-credentials"))
    serve(folder=tmp_path)
    (folder / name).write_text("mine")
    before = snapshot(folder)
    result = raceway("serve", "--port", 0, "--dir", folder, timeout=30)
    assert f"{name} was not written by Raceway" in result.stderr
    assert (result.returncode, snapshot(folder)) == (125, before)
