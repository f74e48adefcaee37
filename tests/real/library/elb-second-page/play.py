"""Looks for a balancer among those of the first page."""

from elb import client

page = client("elb").describe_load_balancers()["LoadBalancerDescriptions"]
if "web" not in [each["LoadBalancerName"] for each in page]:
    raise SystemExit("there is no load balancer named web")
