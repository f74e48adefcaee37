"""Deletes a classic balancer, and then only its security group."""

from elb import client, create_subnet

ec2, elb = client("ec2"), client("elb")
subnet = create_subnet()
group = ec2.create_security_group(VpcId=subnet["VpcId"], GroupName="web", Description="web")[
    "GroupId"
]
elb.create_load_balancer(
    LoadBalancerName="web",
    Scheme="internal",
    Subnets=[subnet["SubnetId"]],
    SecurityGroups=[group],
    Listeners=[{"Protocol": "HTTP", "LoadBalancerPort": 80, "InstancePort": 80}],
)

elb.delete_load_balancer(LoadBalancerName="web")
ec2.delete_security_group(GroupId=group)
