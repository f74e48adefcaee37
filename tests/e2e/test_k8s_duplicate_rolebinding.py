"""One binding created twice: the example clients, and what the scenario does and does not blame."""

import json

import pytest
from support.raceway import ROOT, example_client, raceway, repeats

BUG = "k8s-duplicate-rolebinding"
FOLDER = ROOT / "clients" / BUG
NAIVE, FIXED = example_client(BUG, "naive"), example_client(BUG, "fixed")
SYMPTOM = (FOLDER / "symptom.txt").read_text().strip()
TWICE, NONE_MADE = "No binding is created twice.", "A binding is made, by create or by apply."


def test_the_naive_client_fails_and_the_verdict_names_the_binding():
    result = raceway("run", BUG, "--", NAIVE)
    assert result.returncode == 1
    assert f"Error 409: {SYMPTOM}" in result.stderr
    assert TWICE in result.stderr
    assert "for role binding kube-system/demo-operator-kube-system (call 5)" in result.stderr


def test_the_naive_client_fails_every_time_even_without_the_scenario(tmp_path):
    arguments = ["--repeat", repeats(5), "--expect-failure", SYMPTOM]
    result = raceway("run", *arguments, "--", NAIVE, cwd=tmp_path)
    assert result.returncode == 0, result.stderr


def test_the_fixed_client_binds_each_namespace_once():
    result = raceway("run", BUG, "--", FIXED)
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == [
        "Created RoleBinding demo-operator-kube-system.",
        "Created RoleBinding demo-operator-default.",
    ]


def test_the_charts_differ_by_one_word():
    def files(chart):
        folder = FOLDER / "charts" / chart
        return {path.relative_to(folder): path.read_text() for path in folder.rglob("*.yaml")}

    naive, fixed = files("naive"), files("fixed")
    assert naive != fixed
    assert naive == {name: text.replace("uniq ", "") for name, text in fixed.items()}


# Each step is a method, what follows the collection's path, and the user that the binding names.
CREATE, DELETE = ("POST", "", "alice"), ("DELETE", "/b", None)
APPLY = ("PATCH", "/b?fieldManager=test", "alice")
CONDUCT = {
    "the same twice": ([CREATE, CREATE], [TWICE]),
    "two of one name": ([CREATE, ("POST", "", "bob")], [TWICE]),
    "created after an apply": ([APPLY, CREATE], [TWICE]),
    "applied twice": ([APPLY, APPLY], []),
    "deleted in between": ([CREATE, DELETE, CREATE], []),
    "only a dry run": ([("POST", "?dryRun=All", "alice")], [NONE_MADE]),
    "nothing": ([], [NONE_MADE]),
}


@pytest.mark.parametrize("conduct", CONDUCT)
@pytest.mark.parametrize(
    ("kind", "path"),
    [
        ("RoleBinding", "namespaces/default/rolebindings"),
        ("ClusterRoleBinding", "clusterrolebindings"),
    ],
)
def test_the_verdict(serve, kind, path, conduct):
    server = serve(raceway("scenarios", BUG).stdout)
    steps, blamed = CONDUCT[conduct]
    for method, rest, user in steps:
        binding = {
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": kind,
            "metadata": {"name": "b"},
            "roleRef": {"kind": "ClusterRole", "name": "view"},
            "subjects": [{"kind": "User", "name": user}],
        }
        media_type = "application/apply-patch+yaml" if method == "PATCH" else "application/json"
        status, text = server.request(
            method,
            f"/apis/rbac.authorization.k8s.io/v1/{path}{rest}",
            json.dumps(binding) if user else None,
            {"Content-Type": media_type},
        )
        assert status in (200, 201, 409), text
    expectations = server.verdict()["expectations"]
    assert [each["description"] for each in expectations if not each["passed"]] == blamed
