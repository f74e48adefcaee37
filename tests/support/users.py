"""Runs the program as the current user, and as one with no privilege."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from support.raceway import RACEWAY

NOBODY = 65534
KINDS = ["current", "unprivileged"]


def dropping_privilege():
    if os.getuid() != 0:
        return []
    # In a user namespace that maps root alone, there is no other user to become.
    if Path("/proc/self/uid_map").read_text().split()[2] == "1":
        return ["unshare", f"--map-user={NOBODY}", f"--map-group={NOBODY}"]
    return ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


class User:
    """`folder` is the user's to work in, and `raceway` is on the user's PATH."""

    def __init__(self, root, kind):
        self.folder = root / "work"
        self.folder.mkdir()
        self.prefix = dropping_privilege() if kind == "unprivileged" else []
        self.env = {**os.environ, "PATH": f"{root}:/usr/bin:/bin", "HOME": str(root)}
        self.env.pop("TMPDIR", None)
        shutil.copy(RACEWAY, root)
        root.chmod(0o755)

    def run(self, *command):
        if "setpriv" in self.prefix:
            subprocess.run(["chown", "-hR", str(NOBODY), self.folder], check=True)
        return subprocess.run(
            [*self.prefix, *map(str, command)],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def guarded(self, script, *options):
        return self.run("raceway", "run", *options, "--", "sh", "-c", script)


@contextlib.contextmanager
def user_of_kind(kind):
    with tempfile.TemporaryDirectory(dir="/tmp") as root:
        yield User(Path(root).resolve(), kind)
