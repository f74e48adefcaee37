"""Installs as the guide says, from one build, and deletes the sources before any use."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.docs import follow, section, shell
from support.raceway import ROOT, raceway

WAYS = ["clone", "deb", "tarball"]


def succeed(command, folder, **variables):
    result = shell(command, folder, **variables)
    assert result.returncode == 0, result.stdout
    return result.stdout


def publish_checkout(origin):
    """A repository of the files as they are now, committed or not, whatever the history is."""
    git = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    git |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", "init", "--quiet", "--bare", origin], env=git, check=True)
    author = ["-c", "user.name=test", "-c", "user.email="]
    for action in (["add", "--all"], [*author, "commit", "--quiet", "--message", "Snapshot"]):
        command = ["git", "--git-dir", origin, "--work-tree", ROOT, *action]
        subprocess.run(command, cwd=ROOT, env=git, check=True)


def make_dpkg_root(root):
    """An empty root whose database knows this machine's packages, so that Depends is checked."""
    database = root / "var" / "lib" / "dpkg"
    (database / "info").mkdir(parents=True)
    (database / "info" / "format").write_text("1\n")
    installed = Path("/var/lib/dpkg/status").read_text().split("\n\n")
    others = [entry for entry in installed if not entry.startswith("Package: raceway\n")]
    (database / "status").write_text("\n\n".join(others))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    publish_checkout(home / "origin.git")
    steps = section("guides/install.md", "From source") + section(
        "guides/install.md", "Making the packages"
    )
    variables = {"HOME": str(home), "URL": (home / "origin.git").as_uri()}
    # What gets installed must be readable by all, even if its builder's own files are not.
    assert set(follow(steps.replace("\n$ ", "\n$ umask 077; "), home, **variables)) == {0}
    for folder in ("origin.git", "raceway", "build", "_CPack_Packages"):
        shutil.rmtree(home / folder)
    (home / ".local").rename(home / "clone")

    (home / ".local").mkdir()
    succeed(re.search("`(tar -xf .*?)`", steps)[1], home, **variables)
    (home / ".local").rename(home / "tarball")

    make_dpkg_root(home / "root")
    dpkg = f"dpkg --root {home}/root --log {home}/dpkg.log --force-not-root --force-bad-path"
    succeed(f"{dpkg} --install raceway_*.deb", home)
    (home / "deb").symlink_to("root/usr")
    return home


@pytest.mark.parametrize("way", WAYS)
def test_the_tag_race_is_reproduced(home, way, tmp_path):
    text = section("guides/install.md", "Seeing a reproduction").replace("/usr/", f"{home / way}/")
    assert os.access(home / way / "bin" / "raceway", os.X_OK)
    assert follow(text, tmp_path, [home / way / "bin"]) == [1, 0]
    naive = home / way / "libexec" / "raceway" / "elb-tag-race" / "naive"
    succeed(f"{home / way}/bin/raceway run -- {naive}", tmp_path)


def test_fast_forwarding_survives_the_link_time_optimisation_of_a_users_build(home, tmp_path):
    """No other test runs such a build."""
    script = "before=$(date +%s); sleep 3600; echo slept $(( ($(date +%s) - before) / 600 ))"
    run = f"{home}/clone/bin/raceway run --fast-forward --timeout 1m"
    assert "slept 6\n" in succeed(f"{run} -- sh -c '{script}'", tmp_path)


@pytest.mark.parametrize("way", WAYS)
def test_all_that_the_page_lists_is_installed(home, way):
    prefix = home / way
    listed = re.findall(r"^\| `(.*?)`", section("guides/install.md", "What is installed"), re.M)
    assert listed and [name for name in listed if not (prefix / name).exists()] == []
    bugs = {path.parent.name for path in ROOT.glob("clients/*/naive.c")}
    for form in ("naive", "fixed"):
        assert {path.parent.name for path in prefix.glob(f"libexec/raceway/*/{form}")} == bugs
    schema = prefix / "share" / "raceway" / "scenario.schema.json"
    assert schema.read_text() == raceway("schema").stdout
    assert "elb-tag-race" in succeed(f"man -M {prefix}/share/man raceway", home)


def test_the_deb_depends_on_the_package_of_each_library_that_it_needs(home):
    depends = succeed("dpkg-deb --field raceway_*.deb Depends", home)
    headers = succeed("objdump -p deb/bin/raceway deb/libexec/raceway/*/*", home)
    libraries = " ".join(f"'*/{name}'" for name in set(re.findall(r"NEEDED +(\S+)", headers)))
    owners = succeed(f"dpkg-query --search {libraries}", home)
    native = succeed("dpkg --print-architecture", home).strip()
    packages = set(re.findall(rf"^([^:]+):{native}: ", owners, re.M))
    assert "libjansson4" in packages
    assert {each.split()[0] for each in depends.split(",")} == packages


def test_the_deb_holds_only_files_of_root_that_all_can_read(home):
    for line in succeed("dpkg-deb --contents raceway_*.deb", home).splitlines():
        mode, owner, *_, path = line.split()
        assert mode in ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--"), line
        assert owner == "root/root" and path.startswith("./usr/"), line
