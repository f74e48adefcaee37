"""The current provider takes every ELB resource through apply, plan, update, import and destroy."""

import json
import shutil

from support.aws import (
    APPLY,
    CONFIGURATIONS,
    EMPTY_PLAN,
    FIXTURES,
    add_fixture,
    prepare_fixture,
    run_terraform,
    succeed,
)
from support.raceway import raceway
from support.real import terraform_init

VERSION = "6.46.0"
STATE = "terraform.tfstate.d/raceway/terraform.tfstate"
AT_ONCE = "-parallelism=50"
MODULES = {path.stem for path in FIXTURES.glob("*.tf")} - {"twin", "vars"}

# The provider's resources for ELB, and the attributes that make up the id to import each by.
RESOURCES = {
    "aws_lb": "{id}",
    "aws_lb_listener": "{id}",
    "aws_lb_listener_certificate": "{id}",
    "aws_lb_listener_rule": "{id}",
    "aws_lb_target_group": "{id}",
    "aws_lb_target_group_attachment": "{target_group_arn},{target_id},{port}",
    "aws_lb_trust_store": "{id}",
    "aws_lb_trust_store_revocation": "{id}",
    "aws_elb": "{id}",
    "aws_app_cookie_stickiness_policy": "{id}",
    # The provider cannot import these.
    "aws_elb_attachment": None,
    "aws_lb_cookie_stickiness_policy": None,
    "aws_lb_ssl_negotiation_policy": None,
    "aws_load_balancer_backend_server_policy": None,
    "aws_load_balancer_listener_policy": None,
    "aws_load_balancer_policy": None,
    "aws_proxy_protocol_policy": None,
}

# What an import cannot get right, on AWS as here.
UNREADABLE = (
    # The API never tells these.
    "aws_lb_listener.default_action.authenticate_oidc.client_secret",
    "aws_lb_trust_store.ca_certificates_bundle_s3_",
    "aws_lb_trust_store_revocation.revocations_s3_",
    # It reports a lone group in two forms, and the provider cannot know which one was written.
    "aws_lb_listener.default_action.forward.",
    # The provider has defaults for these even in a group that lacks them.
    "aws_lb_target_group.deregistration_delay",
    "aws_lb_target_group.lambda_multi_value_headers_enabled",
    "aws_lb_target_group.proxy_protocol_v2",
    "aws_lb_target_group.slow_start",
)


def assemble(tmp_path):
    folder = shutil.copytree(CONFIGURATIONS / "life", tmp_path / "life")
    for name in MODULES:
        add_fixture(folder / name, name)
    shutil.copy(FIXTURES / "vars.tf", folder / "everything")
    terraform_init(folder, aws=VERSION)
    return folder


def apply(folder, server):
    """Returns what the plan was to do with each managed resource."""
    lines = map(json.loads, succeed(folder, server, *APPLY, AT_ONCE, "-json").splitlines())
    changes = [line["change"] for line in lines if line["type"] == "planned_change"]
    return {
        each["resource"]["addr"]: each["action"] for each in changes if each["action"] != "read"
    }


def forget_and_ask_to_import(folder):
    """Returns the addresses that it has taken out of the state."""
    state = json.loads((folder / STATE).read_text())
    imports, kept = [], []
    for resource in state["resources"]:
        form = RESOURCES.get(resource["type"], "{id}")
        if resource["mode"] != "managed" or form is None:
            kept.append(resource)
            continue
        name = ".".join(resource[key] for key in ("module", "type", "name") if key in resource)
        for each in resource["instances"]:
            index = f"[{json.dumps(each['index_key'])}]" if "index_key" in each else ""
            identity = form.format(**each["attributes"]).removesuffix(",None")
            imports.append({"to": name + index, "id": f"{identity}@{each['attributes']['region']}"})
    (folder / STATE).write_text(json.dumps({**state, "resources": kept}))
    (folder / "imports.tf.json").write_text(json.dumps({"import": imports}))
    return {each["to"] for each in imports}


def leaves(value, path):
    if isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(member, (*path, key))
    elif value is not None:
        yield path, value


def changed_paths(resource):
    """The settings that a plan would change, as TYPE.BLOCK.ATTRIBUTE."""
    change = resource["change"]
    before, after, unknown = (
        dict(leaves(change[side], [resource["type"]]))
        for side in ("before", "after", "after_unknown")
    )
    for path in before.keys() | after.keys():
        if before.get(path) != after.get(path) and not unknown.get(path):
            yield ".".join(part for part in path if isinstance(part, str))


def check_that_run_knows_its_own_state(folder):
    state, copy = (folder / STATE).read_text(), folder.parent / "copy"
    for text, status in [(state, 0), (state.replace("0" * 12, "123456789012"), 125)]:
        copy.write_text(text)
        assert raceway("run", "--", "rm", copy).returncode == status


def test_the_fixtures_and_every_resource_live_a_whole_life(tmp_path, serve):
    folder, server = assemble(tmp_path), serve()
    created = apply(folder, server)
    types = {name.split(".")[2] for name in created if name.startswith("module.everything.")}
    assert types == set(RESOURCES)
    succeed(folder, server, *EMPTY_PLAN)
    check_that_run_knows_its_own_state(folder)

    for update in (folder / "updates").iterdir():
        shutil.copy(update, folder / update.stem / "update_override.tf")
    updated = {name.split(".")[1] for name, do in apply(folder, server).items() if do == "update"}
    assert updated == MODULES | {"everything"}
    assert len(server.journal(call="elbv2.ModifyCapacityReservation", object="edge")) == 2

    # This plan also shows that the update has left nothing undone.
    forgotten = forget_and_ask_to_import(folder)
    succeed(folder, server, "plan", "-input=false", AT_ONCE, "-out=plan")
    planned = json.loads(succeed(folder, server, "show", "-json", "plan"))["resource_changes"]
    assert {each["address"] for each in planned if "importing" in each["change"]} == forgotten
    changed = {
        path for each in planned if each["mode"] == "managed" for path in changed_paths(each)
    }
    assert {path for path in changed if not path.startswith(UNREADABLE)} == set()
    succeed(folder, server, *APPLY, AT_ONCE, "plan")

    (folder / "imports.tf.json").unlink()
    succeed(folder, server, *APPLY, AT_ONCE, "-destroy")
    verdict = server.verdict()
    assert (verdict["leftovers"], verdict["findings"]) == ([], [])
    assert [kind for kind in server.state() if kind.startswith("elb")] == []


def test_a_second_group_of_the_same_name_is_refused(tmp_path, serve):
    server = serve()
    done = run_terraform(prepare_fixture(tmp_path, "twin", VERSION), server, *APPLY)
    assert done.returncode == 1
    assert "ELBv2 Target Group (twin) already exists" in done.stderr
    assert list(server.state()["elbv2.targetgroups@us-east-1"]) == ["twin"]
