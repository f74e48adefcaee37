"""--upstream aws=moto with real clients."""

from pathlib import Path

from support import real
from support.docs import follow, section
from support.raceway import BUILD, raceway

CREATE_ONCE = """
import boto3
answer = boto3.client("iam").create_role(RoleName="app", AssumeRolePolicyDocument="{}")
print(answer["Role"]["RoleId"])
"""


def path(tmp_path):
    return [BUILD, real.moto_folder(tmp_path), Path("/usr/bin"), Path("/bin")]


def run_python(tmp_path, script, *options):
    environment = {"PATH": ":".join(map(str, path(tmp_path))), "HOME": str(tmp_path)}
    arguments = (*options, "--upstream", "aws=moto", "--", "python3", "-c", script)
    (tmp_path / "work").mkdir()
    return raceway(*arguments, cwd=tmp_path / "work", env=environment)


def processes_that_name(text):
    def command_line(file):
        try:
            return file.read_text()
        except OSError:
            return ""

    return [file for file in Path("/proc").glob("[0-9]*/cmdline") if text in command_line(file)]


def test_the_guide(tmp_path):
    text = section("guides/upstream.md", "Hide a new IAM role")
    assert follow(text, tmp_path, path(tmp_path)) == [1]


def test_each_run_gets_an_empty_and_seeded_moto_and_none_is_left(tmp_path):
    result = run_python(tmp_path, CREATE_ONCE, "run", "--repeat", "3")
    assert result.returncode == 0, result.stderr
    ids = result.stdout.split()
    # In its first run, moto also draws ids for what it loads.
    assert len(ids) == 3 and ids[1] == ids[2]
    assert processes_that_name(str(real.moto_folder(tmp_path))) == []
