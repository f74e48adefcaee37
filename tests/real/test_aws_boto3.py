"""boto3's waiters, paginators and retries. It is given nothing but the server's environment."""

import os
import socket
import time
from unittest import mock

import boto3
import pytest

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


def test_the_waiters_see_a_balancer_and_a_target_come_and_go(connect):
    _, session = connect()
    assert session.client("sts").get_caller_identity()["Account"] == "000000000000"
    elb = session.client("elbv2")

    def wait(name, **parameters):
        elb.get_waiter(name).wait(**parameters, WaiterConfig={"MaxAttempts": 1})

    (created,) = elb.create_load_balancer(Name="web", Subnets=SUBNETS)["LoadBalancers"]
    assert abs(created["CreatedTime"].timestamp() - time.time()) < 600
    wait("load_balancer_available", Names=["web"])
    (group,) = elb.create_target_group(Name="a", Protocol="HTTP", Port=80, VpcId=VPC)[
        "TargetGroups"
    ]
    web = {"LoadBalancerArn": created["LoadBalancerArn"]}
    app = {"TargetGroupArn": group["TargetGroupArn"]}
    elb.create_listener(
        **web, Protocol="HTTP", Port=80, DefaultActions=[{"Type": "forward", **app}]
    )
    targets = {**app, "Targets": [{"Id": "i-12345678"}]}
    elb.register_targets(**targets)
    wait("target_in_service", **targets)
    elb.deregister_targets(**targets)
    wait("target_deregistered", **targets)
    elb.delete_load_balancer(**web)
    wait("load_balancers_deleted", Names=["web"])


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
