"""Nothing real is touched by mistake: the sealed environment."""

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
