"""Terraform state, as text."""

import json

ARN = "arn:aws:elasticloadbalancing:us-east-1:{}:targetgroup/a/0123456789abcdef"
OWN_ARN = ARN.format("000000000000")


def resource(kind, mode="managed", **attributes):
    instance = {"schema_version": 0, "attributes": attributes}
    provider = f'provider["registry.terraform.io/hashicorp/{kind.split("_")[0]}"]'
    return {"mode": mode, "type": kind, "name": "x", "provider": provider, "instances": [instance]}


def state(*resources, lineage="11111111-2222-3333-4444-555555555555"):
    head = {"version": 4, "terraform_version": "1.5.7", "serial": 7, "lineage": lineage}
    return json.dumps(head | {"outputs": {}, "resources": resources})


REAL = state(resource("aws_lb_target_group", arn=ARN.format("123456789012")))
