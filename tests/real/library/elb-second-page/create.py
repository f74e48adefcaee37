"""Creates the balancer that is then looked for."""

from elb import client

client("elb").create_load_balancer(
    LoadBalancerName="web",
    AvailabilityZones=["us-east-1a"],
    Listeners=[{"Protocol": "HTTP", "LoadBalancerPort": 80, "InstancePort": 80}],
)
