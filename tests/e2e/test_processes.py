"""Whatever ends a run, no process and no file is left; and the command has the terminal."""

import os
import pty
import re
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support.raceway import RACEWAY

# Neither process gives way to anything but SIGKILL.
STUBBORN = "trap '' INT TERM; sleep infinity & echo ready; wait"
STUBBORN_DAEMON = f'(setsid sh -c "{STUBBORN}" &)'


@pytest.fixture
def environment(tmp_path):
    (tmp_path / "tmp").mkdir()
    (tmp_path / "work").mkdir()
    return {**os.environ, "TMPDIR": str(tmp_path / "tmp"), "PS1": "prompt>"}


@pytest.fixture(params=["", "--fast-forward"])
def mode(request):
    return request.param


@pytest.fixture
def start(tmp_path, environment, mode):
    def start_script(script, *options):
        process = subprocess.Popen(
            [RACEWAY, "run", "--scratch", *mode.split(), *options, "--", "sh", "-c", script],
            cwd=tmp_path / "work",
            env=environment,
            stdout=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=use_default_signals,
        )
        assert process.stdout.readline() == b"ready\n"
        return process

    return start_script


def use_default_signals():
    """A test runner started in the background, or under nohup, hands down ignored signals."""
    for number in [signal.SIGINT, signal.SIGHUP, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU]:
        signal.signal(number, signal.SIG_DFL)


def finish(process):
    """The output ends only when every process that inherited it has."""
    process.communicate(timeout=60)
    return process.returncode


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_group(start, tmp_path, number):
    process = start("sleep infinity & echo ready; wait", "--repeat", "5")
    process.send_signal(number)
    assert finish(process) == -number
    assert list((tmp_path / "tmp").iterdir()) == []


def test_a_timeout_ends_even_a_stubborn_group(start, tmp_path):
    assert finish(start(STUBBORN, "--timeout", "2s")) == 124
    assert list((tmp_path / "tmp").iterdir()) == []


def test_what_the_command_leaves_running_is_ended(start, tmp_path):
    assert finish(start("sleep infinity & mkdir -p a/b; chmod 500 a; echo ready")) == 0
    assert list((tmp_path / "tmp").iterdir()) == []


def test_the_group_does_not_outlive_a_killed_raceway(start):
    process = start(STUBBORN)
    process.kill()
    assert finish(process) == -signal.SIGKILL


@pytest.mark.parametrize("ending", ["exit", "kill -KILL 0"])
def test_a_daemon_is_asked_to_end_with_the_run(start, ending):
    daemon = """(setsid sh -c 'trap "echo asked; exit" TERM; sleep infinity & echo >up; wait' &)"""
    process = start(f"mkfifo up; {daemon}; read a <up; echo ready; {ending}")
    assert process.stdout.read() == b"asked\n"
    assert finish(process) == (0 if ending == "exit" else 137)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_a_daemon_does_not_outlive_a_killed_raceway(start, kill):
    process = start(f"{STUBBORN_DAEMON}; sleep infinity")
    kill(process.pid, signal.SIGKILL)
    assert finish(process) == -signal.SIGKILL


class Shell:
    """An interactive shell on a terminal of its own."""

    def __init__(self, folder, environment):
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.chdir(folder)
            use_default_signals()
            os.execvpe("bash", ["bash", "--norc", "+o", "history"], environment)
        self.seen = ""
        self.expect("prompt>")

    def type(self, keys):
        os.write(self.terminal, keys.encode())
        return self

    def expect(self, text):
        deadline = time.monotonic() + 30
        while text not in self.seen:
            left = deadline - time.monotonic()
            assert left > 0 and select.select([self.terminal], [], [], left)[0], self.describe()
            self.seen += os.read(self.terminal, 4096).decode()
        before, self.seen = self.seen.split(text, 1)
        return before

    def describe(self):
        """What a failure needs: the end of the screen, and where each process is."""
        columns = "pid,ppid,pgid,tpgid,stat,wchan:20,pending,blocked,args"
        return self.seen[-999:] + "\n" + subprocess.getoutput(f"ps -s {self.pid} -o {columns}")


@pytest.fixture
def shell(tmp_path, environment):
    started = Shell(tmp_path / "work", environment)
    yield started
    os.kill(started.pid, signal.SIGKILL)
    os.waitpid(started.pid, 0)
    os.close(started.terminal)


# Typed at the shell, Raceway lends the terminal at once; in a subshell, when the command asks.
@pytest.mark.parametrize("job", ["{}", "({}; true)"])
@pytest.mark.parametrize("answered", [0, 1])
def test_prompts_work_and_survive_ctrl_z(shell, mode, job, answered):
    raceway = '$(cut -d" " -f4 /proc/$PPID/stat)'
    script = "read a; " * answered + f"echo ask$((1+1)) {raceway} $$; read a; echo got-$a"
    shell.type(
        job.format(f"{RACEWAY} run {mode} -- sh -c '{script}'") + "\n" + "first\n" * answered
    )
    shell.expect("ask2 ")
    statuses = [Path(f"/proc/{pid}/status") for pid in shell.expect("\n").split()]
    shell.type("\x1a").expect("Stopped")
    # A subshell can be reported stopped before Raceway and the command are.
    for status in statuses:
        assert any(re.search("State:.*stop", status.read_text()) for _ in range(1000000))
    shell.expect("prompt>")
    shell.type("fg\n").expect("echo got-")
    shell.type("second\n").expect("got-second")
    shell.expect("prompt>")
    shell.type("echo status-$?\n").expect("status-0")


@pytest.mark.parametrize("job", ["{}", "(for n in 1 2; do {}; done)"])
@pytest.mark.parametrize("answered", [0, 1])
def test_ctrl_c_ends_everything_although_the_command_swallows_it(
    shell, tmp_path, mode, job, answered
):
    script = "read a; " * answered + 'trap "exit 1" INT; sleep infinity & echo ask$((1+1)); wait'
    command = f"{RACEWAY} run {mode} --repeat 9 -- sh -c '{script}'"
    shell.type(job.format(command) + "\n" + "first\n" * answered).expect("ask2")
    assert "ask2" not in shell.type("\x03").expect("prompt>")
    shell.type("echo status-$?\n").expect("status-130")
    assert list((tmp_path / "tmp").iterdir()) == []


def test_a_stopped_command_does_not_outlive_a_killed_raceway(shell, mode):
    shell.type(f"{RACEWAY} run {mode} -- sh -c 'echo ask$((1+1)) $$; exec sleep infinity'\n")
    shell.expect("ask2 ")
    command = os.pidfd_open(int(shell.expect("\n")))
    shell.type("\x1a").expect("Stopped")
    shell.expect("prompt>")
    shell.type("kill -KILL %1; echo sent-$?\n").expect("sent-0")
    assert select.select([command], [], [], 60)[0], shell.describe()
    os.close(command)


def test_a_run_that_outlives_its_script_leaves_the_terminal_to_the_shell(shell):
    command = f"{RACEWAY} run -- sh -c 'read a; echo >started; cat finish' </dev/tty"
    shell.type(f"mkfifo started finish; ({command} & cat started)\nfirst\n").expect("prompt>")
    shell.type("echo >finish\n").expect("seed 0")
    shell.type("echo alive-$((1+1))\n").expect("alive-2")


def test_a_reader_that_has_gone_ends_the_command_as_it_would_without_raceway():
    pipeline = f"{RACEWAY} run --expect-failure 'status 141' -- yes | head -1; exit $PIPESTATUS"
    assert subprocess.run(["bash", "-c", pipeline], timeout=60).returncode == 0


def test_the_command_keeps_its_descriptor_limit():
    script = f"ulimit -Sn 321; {RACEWAY} run -- sh -c 'ulimit -Sn'"
    assert subprocess.check_output(["sh", "-c", script]) == b"321\n"
