"""What the boto3 stand-ins share. As a program, it creates a resource and prints its id.

Terraform takes these as variables, since it sleeps for a minute over a balancer of its own.
"""

import sys

import boto3
from botocore.config import Config
from botocore.exceptions import ClientError

CERTIFICATE = "arn:aws:iam::000000000000:server-certificate/"
NOT_HERE = [{"Type": "fixed-response", "FixedResponseConfig": {"StatusCode": "404"}}]
FIXED = sys.argv[1:] == ["fixed"]


def client(service):
    return boto3.client(service, config=Config(retries={"mode": "standard", "max_attempts": 1}))


elbv2 = client("elbv2")


def create_subnet():
    ec2 = client("ec2")
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    return ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.1.0/24")["Subnet"]


def create_balancer():
    made = elbv2.create_load_balancer(Name="web", Subnets=["subnet-1", "subnet-2"])
    return made["LoadBalancers"][0]["LoadBalancerArn"]


def create_group():
    made = elbv2.create_target_group(Name="app", Protocol="HTTP", Port=80, VpcId="vpc-1")
    return made["TargetGroups"][0]["TargetGroupArn"]


def create_listener(balancer, group=None):
    made = elbv2.create_listener(
        LoadBalancerArn=balancer,
        Protocol="HTTPS",
        Port=443,
        Certificates=[{"CertificateArn": CERTIFICATE + "old"}],
        DefaultActions=[{"Type": "forward", "TargetGroupArn": group}] if group else NOT_HERE,
    )
    return made["Listeners"][0]["ListenerArn"]


def retried_if_fixed(code, operation, **parameters):
    """While it gets this error, the fixed client makes five attempts."""
    for _ in range(4 if FIXED else 0):
        try:
            return operation(**parameters)
        except ClientError as error:
            if error.response["Error"]["Code"] != code:
                raise
    return operation(**parameters)


if __name__ == "__main__":
    makers = {
        "balancer": create_balancer,
        "group": create_group,
        "listener": lambda: create_listener(create_balancer()),
        "subnet": lambda: create_subnet()["SubnetId"],
    }
    print(makers[sys.argv[1]]())
