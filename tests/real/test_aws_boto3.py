"""boto3 as the judge of replies and errors. It is given nothing but the server's environment."""

import os
import socket
import time
from unittest import mock
from xml.etree import ElementTree

import boto3
import pytest
from botocore import xform_name
from botocore.config import Config
from botocore.exceptions import ClientError

VPC = "vpc-0123456789abcdef0"
SUBNETS = ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"]
TCP_GROUP = {"Protocol": "TCP", "Port": 80, "VpcId": VPC}


@pytest.fixture
def connect(serve):
    """connect(SCENARIO_TEXT, *options) starts a server, and returns it and a boto3 session."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run under scripts/offline"

    def start(*arguments):
        server = serve(*arguments)
        os.environ.clear()
        os.environ.update(server.env)
        return server, boto3.Session()

    with mock.patch.dict(os.environ):
        yield start


def check_shape(element, shape):
    """boto3 passes over what it does not expect, so this holds the XML against its model."""
    if shape.type_name == "structure":
        children = {child.tag.split("}")[1]: child for child in element}
        assert len(children) == len(element)
        assert set(shape.required_members) <= set(children) <= set(shape.members), shape.name
        for name, child in children.items():
            check_shape(child, shape.members[name])
    elif shape.type_name == "list":
        for child in element:
            assert child.tag.endswith("}member")
            check_shape(child, shape.member)
    else:
        assert len(element) == 0
        assert element.text in shape.metadata.get("enum", [element.text])


def judged(client):
    """Has each successful reply checked. Returns the set of operations seen so far."""
    seen = set()

    def judge(http_response, model, **_):
        if http_response.status_code == 200:
            root = ElementTree.fromstring(http_response.content)
            assert root.tag == f"{{{model.metadata['xmlNamespace']}}}{model.name}Response"
            check_shape(root[0], model.output_shape)
            seen.add(model.name)

    client.meta.events.register("after-call", judge)
    return seen


def refusal(call, **parameters):
    with pytest.raises(ClientError) as caught:
        call(**parameters)
    return caught.value.response


def use_balancer(elb):
    created = elb.create_load_balancer(Name="web", Subnets=SUBNETS)["LoadBalancers"][0]
    assert abs(created["CreatedTime"].timestamp() - time.time()) < 600
    web = {"LoadBalancerArn": created["LoadBalancerArn"]}
    elb.get_waiter("load_balancer_available").wait(Names=["web"], WaiterConfig={"MaxAttempts": 1})
    zones = elb.set_subnets(**web, Subnets=[*SUBNETS, "subnet-12345678"])["AvailabilityZones"]
    assert len({zone["ZoneName"] for zone in zones}) == 3
    groups = ["sg-12345678"]
    assert elb.set_security_groups(**web, SecurityGroups=groups)["SecurityGroupIds"] == groups
    assert elb.set_ip_address_type(**web, IpAddressType="dualstack")["IpAddressType"] == "dualstack"
    timeout = {"Key": "idle_timeout.timeout_seconds", "Value": "5"}
    elb.modify_load_balancer_attributes(**web, Attributes=[timeout])
    assert timeout in elb.describe_load_balancer_attributes(**web)["Attributes"]
    return web


def use_group(elb):
    arn = elb.create_target_group(Name="app", Protocol="HTTP", Port=80, VpcId=VPC)["TargetGroups"]
    arn = arn[0]["TargetGroupArn"]
    app = {"TargetGroupArn": arn}
    elb.modify_target_group(**app, HealthCheckPath="/up?a=1&b=<2>")
    (described,) = elb.describe_target_groups(Names=["app"])["TargetGroups"]
    assert (described["HealthCheckPath"], described["Port"]) == ("/up?a=1&b=<2>", 80)
    sticky = {"Key": "stickiness.enabled", "Value": "true"}
    elb.modify_target_group_attributes(**app, Attributes=[sticky])
    assert sticky in elb.describe_target_group_attributes(**app)["Attributes"]
    tags = [{"Key": f"clé {number}", "Value": "a+b"} for number in range(12)]
    elb.add_tags(ResourceArns=[arn], Tags=tags)
    elb.remove_tags(ResourceArns=[arn], TagKeys=["clé 0"])
    assert elb.describe_tags(ResourceArns=[arn])["TagDescriptions"][0]["Tags"] == tags[1:]
    return app


def use_listener(elb, web, app):
    forward = [{"Type": "forward", **app}]
    created = elb.create_listener(**web, Protocol="HTTP", Port=80, DefaultActions=forward)
    listener = {"ListenerArn": created["Listeners"][0]["ListenerArn"]}
    moved = elb.modify_listener(**listener, Port=81)["Listeners"]
    assert elb.describe_listeners(**web)["Listeners"] == moved != created["Listeners"]
    targets = {**app, "Targets": [{"Id": "i-12345678"}]}
    elb.register_targets(**targets)
    elb.get_waiter("target_in_service").wait(**targets, WaiterConfig={"MaxAttempts": 1})
    elb.deregister_targets(**targets)
    elb.get_waiter("target_deregistered").wait(**targets, WaiterConfig={"MaxAttempts": 1})
    return listener


def test_every_operation_has_the_shape_of_the_model_or_is_refused(connect):
    _, session = connect()
    sts, elb = session.client("sts"), session.client("elbv2")
    judged(sts)
    assert sts.get_caller_identity()["Account"] == "000000000000"
    seen = judged(elb)
    web, app = use_balancer(elb), use_group(elb)
    listener = use_listener(elb, web, app)
    with pytest.raises(elb.exceptions.ResourceInUseException):
        elb.delete_target_group(**app)
    elb.delete_listener(**listener)
    elb.delete_target_group(**app)
    elb.delete_load_balancer(**web)
    elb.get_waiter("load_balancers_deleted").wait(Names=["web"], WaiterConfig={"MaxAttempts": 1})
    assert {"Name": "target-groups", "Max": "3000"} in elb.describe_account_limits()["Limits"]

    # Debian 12's boto3 does not know these three; Terraform judges them.
    newer = {
        "DescribeCapacityReservation",
        "DescribeListenerAttributes",
        "ModifyListenerAttributes",
    }
    careless = session.client("elbv2", config=Config(parameter_validation=False))
    for name in set(elb.meta.service_model.operation_names) - seen - newer:
        assert refusal(getattr(careless, xform_name(name)))["Error"]["Code"] == "InvalidAction"


@pytest.mark.parametrize(
    ("service", "operation"),
    [
        ("elbv2", "describe_ssl_policies"),
        ("sts", "get_session_token"),
        ("iam", "list_roles"),
        ("ec2", "describe_key_pairs"),
        ("s3", "list_buckets"),
        ("route53", "list_hosted_zones"),
        ("dynamodb", "list_tables"),
        ("lambda", "list_functions"),
    ],
)
def test_what_is_not_served_is_understood_and_not_retried(connect, service, operation):
    server, session = connect()
    response = refusal(getattr(session.client(service), operation))
    assert response["Error"]["Code"] == "InvalidAction"
    assert "Raceway does not implement" in response["Error"]["Message"]
    assert len(server.journal()) == 1


def test_every_error_of_the_model_can_be_injected_with_its_status(connect):
    model = boto3.Session()._session.get_service_model("elbv2")
    rules = [
        f"- {{match: elbv2.DescribeTargetGroups, object: g{number}, "
        f"reply: {{error: {error.error_code}}}}}\n"
        for number, error in enumerate(model.error_shapes)
    ]
    _, session = connect("faults:\n" + "".join(rules))
    elb = session.client("elbv2", config=Config(retries={"max_attempts": 0}))
    for number, error in enumerate(model.error_shapes):
        with pytest.raises(getattr(elb.exceptions, error.name)) as caught:
            elb.describe_target_groups(Names=[f"g{number}"])
        status = caught.value.response["ResponseMetadata"]["HTTPStatusCode"]
        assert status == error.metadata["error"]["httpStatusCode"]


@pytest.mark.parametrize("error", ["Throttling", "ServiceUnavailable", "InternalFailure"])
def test_a_passing_error_is_retried(connect, error):
    _, session = connect(f"faults: [{{match: 'elbv2.*', reply: {{error: {error}}}}}]")
    response = session.client("elbv2").describe_load_balancers()
    assert response["ResponseMetadata"]["RetryAttempts"] == 1


def test_the_paginator_gets_every_group_of_its_region(connect):
    _, session = connect("aws: {page_size: 2}")
    elb = session.client("elbv2", region_name="eu-west-1")
    for name in "abcde":
        elb.create_target_group(Name=name, **TCP_GROUP)
    pages = elb.get_paginator("describe_target_groups").paginate()
    names = [[group["TargetGroupName"] for group in page["TargetGroups"]] for page in pages]
    assert names == [["a", "b"], ["c", "d"], ["e"]]
    assert session.client("elbv2").describe_target_groups()["TargetGroups"] == []


def test_lag_shows_a_create_an_update_and_a_delete_late(connect):
    _, session = connect("", "--lag", "2s")
    elb = session.client("elbv2")

    def ports():
        return [group["HealthCheckPort"] for group in elb.describe_target_groups()["TargetGroups"]]

    def seen_late(after, write, **parameters):
        before, start = ports(), time.monotonic()
        result = write(**parameters)
        while (now := ports()) != after:
            assert now == before
            assert time.monotonic() - start < 60
            time.sleep(0.1)
        assert time.monotonic() - start > 1.99
        return result

    created = seen_late(["1"], elb.create_target_group, Name="a", HealthCheckPort="1", **TCP_GROUP)
    arn = created["TargetGroups"][0]["TargetGroupArn"]
    seen_late(["2"], elb.modify_target_group, TargetGroupArn=arn, HealthCheckPort="2")
    seen_late([], elb.delete_target_group, TargetGroupArn=arn)
