"""The README's first screen works as typed. CI runs its scripts."""

import re

from support.docs import follow
from support.raceway import BUILD, ROOT


def test_the_first_screen(tmp_path):
    text = (ROOT / "README.md").read_text().split("\n## Try it\n")[1].split("\n## ")[0]
    scripts = re.findall(r"^\$ (scripts/.*)\n", text, re.M)
    assert scripts and all(script in (ROOT / ".ci/run").read_text() for script in scripts)
    (tmp_path / "build").symlink_to(BUILD)
    assert follow(re.sub(r"^\$ scripts/.*\n", "", text, flags=re.M), tmp_path) == [1, 0]
    assert (tmp_path / "report/timeline.html").exists()
