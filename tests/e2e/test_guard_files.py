"""The guard keeps a command from changing Terraform state that holds real resources."""

import json
import shlex
import subprocess

import pytest
from support.files import lay_out, snapshot
from support.raceway import RACEWAY, raceway
from support.tfstate import OWN_ARN, REAL, resource, state
from support.users import user_of_kind

REFUSED = "refused a change to the Terraform state in"
RELEASE = state(resource("helm_release", id="web"), lineage="of-a-test")


def python(code):
    return f"python3 -S -c {shlex.quote('import os, ctypes; ' + code)}"


def edit(path, text):
    """Writes as Terraform does: it opens the file with what it holds."""
    return f"printf %s {shlex.quote(text)} 1<>{path}"


OPENAT2 = "ctypes.CDLL(None).syscall(437, -100, b'a/live', (ctypes.c_uint64 * 3)(0o1001), 24)"
CHANGES = [
    edit("a/live", "x"),
    "echo > a/live",
    "cd a; echo >> ../a/./live",
    'echo > "$PWD/a/live"',
    "ln -s a/live link; echo > link",
    "ln a/live link; echo > link",
    "echo > b; mv -f b a/live",
    "mv a/live b",
    "ln -s nowhere b; mv a/live b",
    "rm -rf a",
    "sed -i s/aws/x/ a/live",
    "mkdir b; echo > b/live; mv b c; mv a b; echo > b/live; mv b a",
    "(setsid sh -c 'echo > a/live; echo' &) | cat",
    python("os.truncate('a/live', 0)"),
    python("os.open('a/live', os.O_RDONLY | os.O_TRUNC)"),
    python("os.open('live', os.O_WRONLY | os.O_TRUNC, dir_fd=os.open('a', 0))"),
    python(OPENAT2),
    "raceway run --unguarded -- rm a/live",
]


@pytest.mark.parametrize("script", CHANGES)
def test_no_change_to_real_state_goes_through(user, script):
    lay_out(user.folder, {"a/live": REAL})
    result = user.guarded(f"{script}; true")
    assert (user.folder / "a/live").read_text() == REAL
    assert REFUSED in result.stderr
    assert "aws_lb_target_group.x" in result.stderr
    assert "--scratch" in result.stderr
    assert result.returncode == 125


@pytest.mark.parametrize(
    "script",
    [
        "cat live > /dev/null",
        "ln -s live link && rm link",
        "cp live copy && echo > copy && cp live copy && mv copy other && rm other",
        "! (set -C; echo > live)",
        "mkfifo pipe; cat pipe & echo > pipe; rm pipe",
    ],
)
def test_what_loses_nothing_goes_through(user, script):
    lay_out(user.folder, {"live": REAL})
    result = user.guarded(script)
    assert result.returncode == 0, result.stderr
    assert snapshot(user.folder) == {user.folder / "live": REAL.encode()}


def test_terraform_may_not_work_on_a_copy_of_real_state(user):
    lay_out(user.folder, {"live": REAL})
    assert REFUSED in user.guarded(f"cp live copy; {edit('copy', 'x')}").stderr


def test_a_controller_and_the_runs_of_explore_are_guarded_too(user):
    lay_out(user.folder, {"live": REAL})
    script = f'rm {user.folder}/live; curl -s "$RACEWAY_URL/api"'
    for result in [
        user.guarded("true", "--controller", f"{script}; exec sleep infinity"),
        user.run("raceway", "explore", "--out", "out", "--", "sh", "-c", script),
    ]:
        assert REFUSED in result.stderr
        assert result.returncode == 125
    assert (user.folder / "live").exists()


def test_unguarded_allows_it(user):
    lay_out(user.folder, {"live": REAL})
    assert user.guarded("rm live", "--unguarded").returncode == 0


def beside_own_balancer(kind, **attributes):
    return state(resource("aws_elb", id="web", arn=OWN_ARN), resource(kind, **attributes))


@pytest.mark.parametrize(
    ("name", "text", "is_real"),
    [
        ("s", state(resource("aws_instance", id="i-1", tags={"a": OWN_ARN})), True),
        ("s", state(resource("kubernetes_role", metadata=[{"uid": "1-2-3"}])), True),
        ("s", state(resource("aws_eip", id="eipalloc-0123456789abcdef0")), True),
        ("s", RELEASE, True),
        ("s", '{"modules": [{"resources": {"aws_elb.x": {}}}]}', True),
        ("s", beside_own_balancer("aws_elb_attachment", elb="live"), True),
        (
            "s",
            beside_own_balancer("aws_s3_bucket", bucket="web", arn="arn:aws:s3:::web"),
            True,
        ),
        ("s", beside_own_balancer("github_team", slug="web"), True),
        ("s", REAL[:-9], True),
        ("s", "\ufeff\r\n" + json.dumps(json.loads(REAL), indent=8, sort_keys=True), True),
        ("s", '{"serial": 1, "lineage": "a", "meta": {}, "encrypted_data": "AAAA"}', True),
        ("s.tfstate", "\0GITCRYPT\0", True),
        ("s.tfstate", "", False),
        ("s.tfstate", state(), False),
        ("s", state(resource("aws_lb_target_group", arn=OWN_ARN)), False),
        ("s", state(resource("aws_eip", id="eipalloc-8ace30123456789ab")), False),
        ("s", state(resource("aws_vpc", mode="data", id="vpc-1")), False),
        ("s", state(resource("random_id", id="x")), False),
        ("s", beside_own_balancer("aws_elb_attachment", elb="web"), False),
        ("s", '{"version": 1, "resources": [{"type": "icon", "name": "a"}]}', False),
    ],
)
def test_what_counts_as_real(tmp_path, name, text, is_real):
    lay_out(tmp_path, {name: text})
    result = raceway("run", "--", "rm", name, cwd=tmp_path)
    assert (result.returncode, (tmp_path / name).exists()) == (125 * is_real, is_real)


def test_state_that_an_earlier_run_wrote_is_not_real_until_it_changes(user):
    first = f"{edit('s', RELEASE)} && {edit('s', RELEASE)} && cp s backup"
    assert user.guarded(first).returncode == 0
    for options in [["--scratch"], []]:
        assert user.guarded(f"{first} && test -s s", *options).returncode == 0
    (user.folder / "s").write_text(RELEASE.replace('"serial": 7', '"serial": 8'))
    assert user.guarded("rm s").returncode == 125
    assert user.guarded(f"rm backup; {edit('t', state())}").returncode == 0
    assert not (user.folder / ".backup.raceway").exists()


def test_each_refusal_is_named_even_after_a_reset(user):
    lay_out(user.folder, {"a": REAL, "b": REAL})
    result = user.guarded('rm a b; curl -sX POST "$RACEWAY_URL/_raceway/reset"')
    assert all(f"{REFUSED} {user.folder / name}," in result.stderr for name in "ab")
    assert result.returncode == 125


def test_a_scratch_copy_leaves_real_state_out(user):
    files = {"terraform.tfstate": REAL, "terraform.tfstate.backup": REAL, "live": REAL}
    lay_out(user.folder, files)
    result = user.guarded("ls; rm live", "--scratch")
    assert (result.returncode, result.stdout) == (0, "live\n")
    assert "leaves out" in result.stderr
    assert "pass --exclude" in user.guarded(edit("live", "x"), "--scratch").stderr
    result = user.guarded(f"rm {user.folder}/live", "--scratch")
    assert "does not keep that file out of reach" in result.stderr
    assert result.returncode == 125


@pytest.mark.parametrize("depth", [2, 3])
def test_the_innermost_run_reports_its_own_refusal(user, depth):
    lay_out(user.folder, {"live": REAL})
    inner = "env -i PATH=$PATH raceway run -- sh -c 'touch made; rm live'; echo $? >> statuses"
    user.folder.joinpath("inner.sh").write_text(f"({inner}) & ({inner}) & wait")
    result = user.guarded("raceway run -- " * (depth - 2) + "sh inner.sh")
    assert (user.folder / "statuses").read_text() == "125\n125\n"
    assert (user.folder / "made").exists()
    assert result.stderr.count(REFUSED) == 2
    assert result.returncode == 0


def test_without_a_guard_in_the_kernel_nothing_starts(tmp_path):
    """Under a filter that makes seccomp(2) fail, as a container's runtime may."""
    without_seccomp = """
import ctypes, os, sys
library = ctypes.CDLL("libseccomp.so.2")
library.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(library.seccomp_init(0x7FFF0000))
library.seccomp_rule_add(rules, 0x50026, library.seccomp_syscall_resolve_name(b"seccomp"), 0)
assert library.seccomp_load(rules) == 0
os.execv(sys.argv[1], sys.argv[1:])
"""
    for options, status in [([], 125), (["--unguarded"], 0)]:
        command = ["python3", "-c", without_seccomp, RACEWAY, "run", *options, "--", "touch", "a"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (result.returncode, (tmp_path / "a").exists()) == (status, status == 0)
        assert ("--unguarded" in result.stderr) == (status != 0)


def test_a_program_that_cannot_be_looked_into_is_refused_and_named():
    with user_of_kind("unprivileged") as user:
        lay_out(user.folder, {"live": REAL})
        result = user.guarded(python("ctypes.CDLL(None).prctl(4, 0, 0, 0, 0); os.remove('live')"))
        assert (user.folder / "live").exists()
        assert "cannot look into the program python3" in result.stderr
        assert result.returncode == 125
