"""Presses Tab in real shells, and holds completion and the man page against the help."""

import os
import pty
import re
import select
import subprocess

import pytest
from support.raceway import BUILD, ROOT, raceway

SCRIPTS = ROOT / "packaging" / "completion"
SHELLS = {
    "bash": (
        ["bash", "--norc", "-i"],
        f". /usr/share/bash-completion/bash_completion; . {SCRIPTS}/raceway.bash",
    ),
    "zsh": (["zsh", "-f", "-i"], f"fpath=({SCRIPTS} $fpath); autoload compinit; compinit -u -D"),
    "fish": (["fish", "--no-config", "-i"], f"source {SCRIPTS}/raceway.fish"),
}
# What is typed before Tab, and the arguments that result.
TYPED = {
    "sch": "schema",
    "run elb-tag-ra": "run|elb-tag-race",
    "run --seed 1 elb-tag-ra": "run|--seed|1|elb-tag-race",
    "run --seed=1 elb-tag-ra": "run|--seed=1|elb-tag-race",
    "run my": "run|my file.yaml",
    "run elb-tag-race --expect-f": "run|elb-tag-race|--expect-failure",
    "run --report out": "run|--report|output",
    "run --report=out": "run|--report=output",
    "run --apply my": "run|--apply|my file.yaml",
    "run --seed my": "run|--seed|my",
    "run --seed=1 -- unusual-pro": "run|--seed=1|--|unusual-program",
    "run -- cat my": "run|--|cat|my file.yaml",
    "serve --scenario k8s-grant-l": "serve|--scenario|k8s-grant-lag",
    "serve --scenario=k8s-grant-l": "serve|--scenario=k8s-grant-lag",
    "scenarios k8s-grant-l": "scenarios|k8s-grant-lag",
    "check outline.yaml my": "check|outline.yaml|my file.yaml",
}


def read_until(terminal, pattern):
    seen = b""
    while not (found := re.search(pattern, seen)):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 65536)
    return found


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(shell, tmp_path):
    (tmp_path / "output").mkdir()
    (tmp_path / "bin").mkdir()
    for name in ("outline.yaml", "my file.yaml"):
        (tmp_path / name).touch()
    (tmp_path / "bin" / "unusual-program").touch(0o755)
    show = tmp_path / "bin" / "show"
    show.write_text("#!/bin/sh\nshift; IFS='|'; echo \"<<$*>>\"\n")
    show.chmod(0o755)

    command, setup = SHELLS[shell]
    path = f"{BUILD}:{tmp_path}/bin:/usr/bin:/bin"
    terminal, other_end = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", *command],
        cwd=tmp_path,
        env={"PATH": path, "HOME": str(tmp_path / "bin"), "TERM": "vt100", "LANG": "C.UTF-8"},
        **dict.fromkeys(["stdin", "stdout", "stderr"], other_end),
    )
    results = {}
    try:
        os.write(terminal, f"{setup}; show it is set\n".encode())
        read_until(terminal, rb"<<is\|set>>")
        for typed in TYPED:
            # Ctrl-A goes back to put `show` first, which prints the line in place of running it.
            os.write(terminal, f"raceway {typed}\t\x01show \n".encode())
            results[typed] = read_until(terminal, rb"<<(.*?)/?>>")[1].decode()
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(other_end)
    assert results == TYPED


def candidates(*words):
    return [line.split("\t")[0] for line in raceway("--complete", *words).stdout.splitlines()[1:]]


def test_completion_and_the_man_page_have_all_that_the_help_has():
    man = ["man", "--warnings=w", "--local-file", "-"]
    roff, wide = raceway("--manual").stdout, {"PATH": os.environ["PATH"], "MANWIDTH": "1000"}
    page = subprocess.run(man, input=roff, env=wide, capture_output=True, text=True, check=True)
    assert page.stderr == ""
    text = " ".join(page.stdout.split())

    commands = re.findall(r"^  raceway (\S+)", raceway("--help").stdout, re.M)
    assert "run" in commands and candidates("") == [*commands, "--help", "--version"]
    for command in commands:
        lines = raceway(command, "--help").stdout.removeprefix("usage: ").splitlines()
        assert [line for line in lines if " ".join(line.split()) not in text] == []
        options = [line.split()[0] for line in lines if line.startswith("  --")]
        assert [each for each in candidates(command, "-") if each != "--"] == [*options, "--help"]

    builtins = sorted(path.stem for path in (ROOT / "scenarios").glob("*.yaml"))
    assert sorted(candidates("run", "")) == builtins
    assert [name for name in builtins if name not in text] == []
