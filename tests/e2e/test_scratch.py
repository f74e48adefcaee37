"""Scratch copies: what they hold, and that nothing is written through them."""

import os
import random
import shlex

import pytest
from support.files import lay_out, snapshot
from support.raceway import raceway


def in_scratch(folder, script, *options):
    return raceway("run", "--scratch", *options, "--", "sh", "-ec", script, cwd=folder)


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


def test_links_keep_their_meaning(tmp_path):
    lay_out(tmp_path, {"top": "top\n", "work/a": ""})
    links = {
        "latest": "out.txt",
        "chain": "latest",
        "root": "..",
        "loop": "loop",
        "far": "x/../y/z",
    }
    for name, target in links.items():
        (tmp_path / "work" / name).symlink_to(target)
    before = snapshot(tmp_path)
    script = "echo new > out.txt; cat chain root/top; readlink latest loop far; echo > root/top"
    assert in_scratch(tmp_path / "work", script).stdout == "new\ntop\nout.txt\nloop\ny/z\n"
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("glob", "missing"),
    [
        ("data", "data/a.bin src/data/b ../data/c"),
        ("data/", "data/a.bin src/data/b ../data/c"),
        ("./data", "data/a.bin"),
        ("../data", "../data/c"),
        ("*.bin", "data/a.bin"),
        ("src/*", "src/data/b"),
        ("**/data/b", "src/data/b"),
        (".*", ".hidden"),
        ("{root}/work/src", "src/data/b"),
        ("work", ""),
    ],
)
def test_exclude(tmp_path, glob, missing):
    names = ["data/a.bin", "src/data/b", "../data/c", ".hidden"]
    (tmp_path / "work").mkdir()
    lay_out(tmp_path / "work", dict.fromkeys(names, ""))
    script = f"for name in {' '.join(names)}; do test -e $name || echo $name; done"
    result = in_scratch(tmp_path / "work", script, "--exclude", glob.format(root=tmp_path))
    assert result.stdout.split() == missing.split()


def test_a_large_folder_is_linked_to_and_the_file_that_brings_it_in_is_named(tmp_path):
    lay_out(tmp_path, {"work/compose.yml": "volumes:\n  - ../data:/data\n", "data/dump": "abc"})
    os.truncate(tmp_path / "data/dump", 3 << 30)
    script = "cd ..; head -c 3 data/dump; (echo > data/dump) || rm data/dump"
    result = in_scratch(tmp_path / "work", script)
    assert (result.returncode, result.stdout) == (0, "abc")
    assert "../data/dump, which compose.yml brings in" in result.stderr
    assert "the scratch copy only links to that file" in result.stderr
    assert (tmp_path / "data/dump").stat().st_size == 3 << 30
    result = in_scratch(tmp_path / "work", script, "--unguarded")
    assert (result.returncode, result.stdout) == (125, "")
    assert "compose.yml" in result.stderr
    assert "GiB" not in in_scratch(tmp_path / "work", "true", "--exclude", "../data").stderr


@pytest.mark.parametrize(
    "script", ['rm "$(realpath ../data/dump)"', 'mv "$(realpath ../data/dump)" x']
)
def test_the_original_of_a_linked_file_cannot_be_removed(tmp_path, script):
    lay_out(tmp_path, {"work/compose.yml": "volumes:\n  - ../data:/data\n", "data/dump": "abc"})
    os.truncate(tmp_path / "data/dump", 3 << 30)
    assert "only links to that file" in in_scratch(tmp_path / "work", script).stderr
    assert (tmp_path / "data/dump").exists()


def test_paths_through_links_and_in_linked_files_are_followed(tmp_path):
    source = 'module "a" {{ source = "{}" }}'.format
    files = {"envs/dev/a.tf": source("../modules/a"), "envs/b.tf": source("../../other/b")}
    lay_out(tmp_path / "top", files | {"store/a/x": "a", "other/b/x": "b"})
    (tmp_path / "top/envs/modules").symlink_to("../store")
    (tmp_path / "top/envs/dev/b.tf").symlink_to("../b.tf")
    (tmp_path / "top/envs/dev/show").write_text("cat ../modules/a/x ../../other/b/x")
    assert in_scratch(tmp_path / "top/envs/dev", "sh show").stdout == "ab"


def test_a_report_folder_with_files_of_the_user_is_copied(tmp_path):
    lay_out(tmp_path, {"tests/t.sh": "echo hi"})
    assert in_scratch(tmp_path, "sh tests/t.sh", "--report", "tests").stdout == "hi\n"


DESCRIBE = "find .. -printf '%p %y %m %l\\n' -type f -printf '%T@ ' -exec cat {} + | sort | cksum"
DAMAGE = [
    "echo x >> {0}",
    "printf Z 1<> {0}",
    "rm -rf {0}",
    "chmod 500 {0}",
    "mv {0} {1}",
    "touch {0}.new ../above",
    "rm -rf {0}; ln -s {outside} {0}",
    "rm -rf {0}; mkdir -p {0}/deep",
    "ln -f {0} {1}",
]


@pytest.mark.parametrize("seed", range(3))
def test_each_run_finds_the_copy_as_new_whatever_the_last_one_did(tmp_path, seed):
    draw, runs = random.Random(seed), 12
    files = ["a/f", "a/b/f", "a/b/g", "c/f", "f"]
    lay_out(tmp_path, {f"above/work/{name}": name for name in files} | {"outside/f": "outside"})
    (tmp_path / "above/work/link").symlink_to("a/b")
    places = ["a", "a/b", "c", "link", *files]
    for run in range(runs):
        steps = [
            draw.choice(DAMAGE).format(*draw.sample(places, 2), outside=tmp_path / "outside")
            for _ in range(3)
        ]
        # A link to the outside comes last, so that the script itself does not follow it.
        last = next((i for i, step in enumerate(steps) if "ln -s" in step), len(steps))
        lay_out(tmp_path, {f"steps/{run}": "\n".join(steps[: last + 1])})
    before = snapshot(tmp_path / "above") | snapshot(tmp_path / "outside")
    steps = shlex.quote(str(tmp_path / "steps"))
    script = f"{DESCRIBE}; next=$(ls -d {steps}/* | head -1); sh $next || true; rm $next"
    lines = in_scratch(tmp_path / "above/work", script, "--repeat", runs).stdout.splitlines()
    assert (len(lines), len(set(lines))) == (runs, 1)
    assert snapshot(tmp_path / "above") | snapshot(tmp_path / "outside") == before


def test_what_a_run_leaves_alone_is_not_copied_again(tmp_path):
    lay_out(tmp_path, {"modules/a": ""})
    script = "stat -c '%i %z' modules/a; touch modules/new; sleep 0.02"
    first, second = in_scratch(tmp_path, script, "--repeat", 2).stdout.splitlines()
    assert first == second
