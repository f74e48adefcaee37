"""Creates a role, reads it and deletes it. With "careful", it waits for the role to show."""

import sys

import boto3

iam = boto3.client("iam")
iam.create_role(RoleName="deployer", AssumeRolePolicyDocument="{}")
if sys.argv[1] == "careful":
    iam.get_waiter("role_exists").wait(RoleName="deployer")
else:
    iam.get_role(RoleName="deployer")
iam.delete_role(RoleName="deployer")
