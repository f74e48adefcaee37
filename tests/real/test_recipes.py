"""Follows the recipes and the tutorial from the text of their pages, with the real tools."""

import shutil
import sys
from pathlib import Path

import pytest
import yaml
from support.docs import follow, section, session, shell, write_files
from support.raceway import BUILD, ROOT, example_client
from support.real import add_to_mirror, is_program, package, program, terraform


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def go(tmp_path_factory):
    return {"GOCACHE": str(tmp_path_factory.mktemp("go-cache")), "GOFLAGS": "", "GOPROXY": "off"}


def test_the_tutorial(tmp_path):
    text = (ROOT / "docs" / "guides" / "writing-a-scenario.md").read_text()
    path = [BUILD, program("kubernetes-client", "1.34.3", "kubectl").parent]
    assert follow(text, tmp_path, path, HOME=str(tmp_path)) == [0, 1, 0, 0, 0, 0]
    assert (tmp_path / "report" / "timeline.html").exists()


def test_pytest(tmp_path):
    text, path = section("guides/ci.md", "pytest"), [BUILD, Path(sys.executable).parent]
    assert follow(text, tmp_path, path, AWS_PROFILE="production") == [0]

    replace_in(tmp_path / "test_tags.py", "range(3)", "range(1)")
    impatient = shell(session(text)[0][0], tmp_path, path)
    assert impatient.returncode == 1 and '"passed": false' in impatient.stdout, impatient.stdout


def test_go_test(tmp_path, go):
    text = section("guides/ci.md", "go test")
    (tmp_path / "go.mod").write_text("module demo\n\ngo 1.19\n")
    assert follow(text, tmp_path, [BUILD], **go) == [0]
    assert shell("gofmt -d .", tmp_path).stdout == ""

    replace_in(tmp_path / "testdata" / "throttled.yaml", "times: 2", "times: 3")
    impatient = shell(session(text)[0][0], tmp_path, [BUILD], **go)
    assert impatient.returncode == 1 and '"passed":false' in impatient.stdout, impatient.stdout


@pytest.mark.parametrize(
    ("heading", "statuses"), [("Pin a race", [0, 1, 0, 0]), ("Explore a module", [0, 1])]
)
def test_terraform(tmp_path, heading, statuses):
    for version in ("3.28.0", "3.29.0"):
        add_to_mirror(tmp_path / "mirror", "aws", version)
    settings = tmp_path / "terraformrc"
    mirror = f'filesystem_mirror {{ path = "{tmp_path}/mirror" }}'
    settings.write_text(f"provider_installation {{\n{mirror}\n}}\n")
    (tmp_path / "work").mkdir()
    text, path = section("guides/terraform.md", heading), [BUILD, terraform().parent]
    assert follow(text, tmp_path / "work", path, TF_CLI_CONFIG_FILE=str(settings)) == statuses


def test_terraform_provider_acceptance_tests(tmp_path, go):
    text = section("guides/terraform.md", "Run a provider's acceptance tests")
    folder = shutil.copytree(ROOT / "tests" / "real" / "acceptance", tmp_path / "provider")
    path = [BUILD, terraform().parent]

    def provider(version):
        files = package("terraform-provider-aws", version).rglob("terraform-provider-*")
        return {**go, "PROVIDER": str(next(filter(is_program, files)))}

    assert follow(text, folder, path, **provider("3.29.0")) == [0, 0]
    command = session(text)[-1][0]
    buggy = shell(command, folder, path, **provider("3.28.0"))
    assert buggy.returncode == 1 and "TargetGroupNotFound" in buggy.stdout, buggy.stdout
    assert shell(command.replace("TF_ACC=1", "TF_ACC="), folder, path, **go).returncode == 123


@pytest.fixture
def workflow(tmp_path):
    write_files(section("guides/ci.md", "GitHub Actions"), tmp_path)
    return tmp_path / ".github" / "workflows" / "races.yml"


def test_actionlint_passes_the_workflow(workflow, tmp_path):
    path = [program("actionlint", "1.7.12", "actionlint").parent]
    result = shell(f"actionlint {workflow}", tmp_path, path)
    assert (result.returncode, result.stdout) == (0, "")
    replace_in(workflow, "shard: [", "part: [")
    assert (
        'property "shard" is not defined' in shell(f"actionlint {workflow}", tmp_path, path).stdout
    )


def test_the_workflows_shards_find_the_race_between_them(workflow, tmp_path):
    job = yaml.safe_load(workflow.read_text())["jobs"]["explore"]
    shards = job["strategy"]["matrix"]["shard"]
    step = next(step for step in job["steps"] if step.get("name") == "Explore")
    statuses, findings = set(), ""
    for shard in shards:
        runner = tmp_path / f"runner-{shard}"
        runner.mkdir()
        shutil.copy(example_client("elb-tag-race", "naive"), runner / "integration-test")
        value = step["env"]["SHARD"].replace("${{ matrix.shard }}", str(shard))
        value = value.replace("${{ strategy.job-total }}", str(len(shards)))
        statuses.add(shell(step["run"], runner, [BUILD], SHARD=value).returncode)
        artifact = runner / job["steps"][-1]["with"]["path"]
        assert (artifact / "index.html").exists()
        findings += "".join(path.read_text() for path in artifact.glob("findings/**/*.yaml"))
    assert 1 in statuses and statuses <= {0, 1}
    assert "lag:" in findings and "elbv2.AddTags" in findings
