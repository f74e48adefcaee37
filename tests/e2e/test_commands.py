"""Help, `scenarios`, `check` and `serve`."""

import re

import pytest
from support.raceway import ROOT, raceway, upstream_options

BUILTINS = sorted((ROOT / "scenarios").glob("*.yaml"))


def test_version_and_help():
    assert re.fullmatch(r"raceway \d+\.\d+\.\d+\n", raceway("--version").stdout)
    for command in ["run", "serve", "scenarios", "check"]:
        assert f"raceway {command} " in raceway("--help").stdout
        assert raceway(command, "--help").stdout.startswith(f"usage: raceway {command} ")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ([], "raceway run"),
        (["rnu"], 'did you mean "run"?'),
        (["run", "terraform", "apply"], "put -- before the command"),
        (["run", "--"], "no command to run"),
        (["run", "elb-tag-rac", "--", "true"], 'did you mean "elb-tag-race"?'),
        (["run", "absent.yaml", "--", "true"], "cannot read absent.yaml"),
        (["check", "/dev/zero"], "at most 8 MiB"),
        (["check"], "no file to check"),
        (["scenarios", "\x1b[2J"], "\\x1b[2J"),
        (["serve", "--port", "70000"], "--port must be a whole number"),
        (["serve", "--bind", "somewhere"], "not an IP address"),
    ],
)
def test_mistakes_name_their_cause(arguments, says):
    result = raceway(*arguments)
    assert says in result.stderr
    assert result.returncode == 125


def test_builtin_scenarios_are_the_files():
    listed = [line.split()[0] for line in raceway("scenarios").stdout.splitlines()]
    assert listed == [path.stem for path in BUILTINS]
    for path in BUILTINS:
        assert raceway("scenarios", path.stem).stdout == path.read_text()


def test_check_reports_every_file(tmp_path):
    (tmp_path / "bad.yaml").write_text("faults:\n  - match: elbv2.AddTag\n    cut: after\n")
    alone = [path for path in BUILTINS if not upstream_options(path.read_text())]
    assert raceway("check", *alone).returncode == 0
    result = raceway("check", "bad.yaml", BUILTINS[0], cwd=tmp_path)
    assert (
        'bad.yaml:2: unknown operation "elbv2.AddTag"; did you mean "elbv2.AddTags"?'
        in result.stderr
    )
    assert f"{BUILTINS[0]}: ok" in result.stdout
    assert result.returncode == 125


def test_serve_writes_its_files_and_can_reuse_their_folder(serve):
    server = serve()
    assert server.env["RACEWAY_URL"] == server.url
    assert server.env["KUBECONFIG"] == str(server.dir / "kubeconfig")
    assert (server.dir / "env").stat().st_mode & 0o077 == 0
    assert serve(folder=server.dir.parent).env["RACEWAY_URL"] != server.url


def test_serve_does_not_replace_a_file_of_the_user(tmp_path):
    (tmp_path / "kubeconfig").write_text("mine")
    result = raceway("serve", "--port", 0, "--dir", tmp_path, timeout=30)
    assert "kubeconfig was not written by Raceway" in result.stderr
    assert result.returncode == 125
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_serve_names_a_port_that_is_taken(serve):
    result = raceway("serve", "--port", serve().port)
    assert "Address already in use" in result.stderr
    assert result.returncode == 125
