"""Builds a balancer and takes part of it down. boto3 itself repeats what is lost or refused."""

import boto3
from botocore.exceptions import ClientError

elb = boto3.client("elbv2")


def patiently(call, **parameters):
    """What this client has created exists, whatever a lagging replica says."""
    for _ in range(5):
        try:
            return call(**parameters)
        except ClientError as error:
            code = error.response["Error"]["Code"]
            if not code.endswith("NotFound") and code != "ResourceInUse":
                raise
    raise TimeoutError(call)


def create_rule(listener, group):
    """A repeat of this one call is refused, which may mean that the first got through."""
    try:
        return patiently(
            elb.create_rule,
            ListenerArn=listener,
            Priority=10,
            Conditions=[{"Field": "path-pattern", "Values": ["/api"]}],
            Actions=[{"Type": "forward", "TargetGroupArn": group}],
        )["Rules"][0]
    except elb.exceptions.PriorityInUseException:
        while True:
            for rule in patiently(elb.describe_rules, ListenerArn=listener)["Rules"]:
                if rule["Priority"] == "10":
                    return rule


subnets = ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"]
(balancer,) = elb.create_load_balancer(Name="web", Subnets=subnets)["LoadBalancers"]
(made,) = elb.create_target_group(
    Name="app", Protocol="HTTP", Port=80, VpcId=balancer["VpcId"], TargetType="ip"
)["TargetGroups"]
group = made["TargetGroupArn"]
patiently(elb.add_tags, ResourceArns=[group], Tags=[{"Key": "team", "Value": "web"}])
(listener,) = patiently(
    elb.create_listener,
    LoadBalancerArn=balancer["LoadBalancerArn"],
    Protocol="HTTP",
    Port=80,
    DefaultActions=[{"Type": "fixed-response", "FixedResponseConfig": {"StatusCode": "404"}}],
)["Listeners"]
rule = create_rule(listener["ListenerArn"], group)
try:
    elb.delete_rule(RuleArn=rule["RuleArn"])
except elb.exceptions.RuleNotFoundException:
    print("the answer to an earlier attempt was lost")
patiently(elb.delete_target_group, TargetGroupArn=group)
