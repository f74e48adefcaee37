"""--apply, and the credentials of the user `controller`."""

import json

import pytest
from support.raceway import raceway

CRD = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {size: {type: integer, minimum: 1}}}
"""
WIDGET = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w, namespace: shop}\n"
NAMESPACE = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n"
MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: m}\n"


def test_a_folder_is_applied_in_the_order_of_need_before_given_and_after_each_reset(
    serve, tmp_path
):
    (tmp_path / "config/unread").mkdir(parents=True)
    (tmp_path / "config/unread/broken.yaml").write_text("{")
    (tmp_path / "config/README.md").write_text("{")
    windows = f"\ufeff# A widget\n---\n{WIDGET}---\n---\n{NAMESPACE}".replace("\n", "\r\n")
    (tmp_path / "config/a.YAML").write_text(windows)
    (tmp_path / "config/b.yml").write_text(CRD)
    item = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"generateName": "m-"}}
    listed = {"apiVersion": "v1", "kind": "List", "items": [item, item]}
    (tmp_path / "list.json").write_text(json.dumps(listed))
    scenario = """
given:
  - {call: k8s.widgets.patch, with: {metadata: {name: w, namespace: shop}, spec: {size: 2}}}
faults: [{match: k8s.widgets.get, reply: {error: NotFound}}]
"""
    server = serve(scenario, "--apply", "config", "--apply", "list.json", folder=tmp_path)
    for _ in range(2):
        state = server.state()
        assert state["k8s.widgets"]["shop/w"]["spec"] == {"size": 2}
        assert sum(name.startswith("default/m-") for name in state["k8s.configmaps"]) == 2
        server.control("POST", "reset")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (MAP + "---\n" + MAP + "data:\n\ta: b\n", "m.yaml:9: bad YAML"),
        (MAP + "---\n" + WIDGET, "m.yaml:6: there is no kind Widget in example.com/v1"),
        (MAP + "date: {a: b}\n", "m.yaml:4: "),
        (MAP.replace("v1", "v2"), "m.yaml:1: ConfigMap is served as v1, not as v2"),
        (f"{WIDGET}spec:\n  size: 0\n---\n{NAMESPACE}---\n{CRD}", "m.yaml:5: Widget.example.com"),
        (f"{CRD}---\n{WIDGET}", 'm.yaml:18: namespaces "shop" not found'),
        ("resources: [a.yaml]\n", "m.yaml:1: this is a kustomization"),
        ("just words\n", "m.yaml:1: a Kubernetes object needs an apiVersion and a kind"),
    ],
)
def test_a_bad_manifest_is_named_with_its_line_and_nothing_runs(tmp_path, text, says):
    (tmp_path / "m.yaml").write_text(text)
    result = raceway("run", "--apply", "m.yaml", "--", "touch", "ran", cwd=tmp_path)
    assert says in result.stderr
    assert result.returncode == 125
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("path", "says"), [("absent", "cannot read absent"), (".", "holds no")])
def test_a_path_without_manifests_is_an_error(tmp_path, path, says):
    result = raceway("run", "--apply", path, "--", "true", cwd=tmp_path)
    assert says in result.stderr
    assert result.returncode == 125


def test_the_replay_line_applies_the_same_files(tmp_path):
    (tmp_path / "my map.yaml").write_text(MAP)
    (tmp_path / "s.yaml").write_text("seed: random")
    result = raceway("run", "s.yaml", "--apply", "my map.yaml", "--", "false", cwd=tmp_path)
    assert "--apply 'my map.yaml'" in result.stderr


@pytest.mark.parametrize(("scenario", "status"), [("", 200), ("k8s: {users: [controller]}", 403)])
def test_the_controller_may_do_everything_unless_the_scenario_lists_it(serve, scenario, status):
    server = serve(scenario)
    config = json.loads((server.dir / "controller.kubeconfig").read_text())
    assert config["current-context"] == "controller"
    (token,) = (user["user"]["token"] for user in config["users"] if user["name"] == "controller")
    headers = {"Authorization": f"Bearer {token}"}
    assert server.request("GET", "/api/v1/secrets", headers=headers)[0] == status
    assert server.journal()[-1]["caller"] == "controller"
    assert server.env["USE_EXISTING_CLUSTER"] == "true"
