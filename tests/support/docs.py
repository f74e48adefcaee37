"""Reads the examples out of the docs, so that tests run the very text that users copy."""

import os
import re
import subprocess

from support.raceway import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(language):
    """The fenced blocks in that language, by PAGE:LINE."""
    return {
        f"{page.relative_to(ROOT)}:{text.count(chr(10), 0, match.start()) + 1}": match[1]
        for page in PAGES
        for text in [page.read_text()]
        for match in re.finditer(rf"^```{language}\n(.*?)^```$", text, re.S | re.M)
    }


def section(page, heading):
    """The text from that heading to the next of the second level."""
    text = (ROOT / "docs" / page).read_text()
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def write_files(text, folder):
    """Saves each block whose introduction ends in `NAME`: under that name."""
    for name, content in re.findall(
        r"`([\w./-]+)`:\n\n```(?!console)\w+\n(.*?)^```$", text, re.S | re.M
    ):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def session(text):
    """Each command of the console blocks, and the lines that are shown as its output."""
    shown = "".join(re.findall(r"^```console\n(.*?)^```$", text, re.S | re.M))
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", shown, re.M)
    return [(command, output.splitlines()) for command, output in steps]


def check_output(actual, shown):
    """Each shown line is there, in order; ... stands for any text."""
    pattern = ".*?".join(re.escape(part) for line in shown for part in line.split("..."))
    assert re.search(pattern, actual, re.S), actual


def shell(command, folder, path=(), **variables):
    """Runs a command as typed, with the folders of `path` first on PATH. Errors join the output."""
    search = os.pathsep.join([*map(str, path), os.environ["PATH"]])
    return subprocess.run(
        ["bash", "-ec", command],
        cwd=folder,
        env={**os.environ, "PATH": search, **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=800,
    )


def follow(text, folder, path=(), **variables):
    """Does what the text says, checks the output that it shows, and returns the exit statuses."""
    write_files(text, folder)
    statuses = []
    for command, shown in session(text):
        result = shell(command, folder, path, **variables)
        print(f"$ {command}\n{result.stdout[-5000:]}")
        check_output(result.stdout, shown)
        statuses.append(result.returncode)
    return statuses
