"""Three passes of a controller. The naive one builds everything only when it finds no balancer."""

from botocore.exceptions import ClientError
from elb import FIXED, create_balancer, create_group, create_listener, elbv2


def reconcile():
    found = elbv2.describe_load_balancers()["LoadBalancers"]
    if found and not FIXED:
        return
    balancer = found[0]["LoadBalancerArn"] if found else create_balancer()
    if not elbv2.describe_listeners(LoadBalancerArn=balancer)["Listeners"]:
        create_listener(balancer, create_group())


for _ in range(3):
    try:
        reconcile()
    except ClientError as error:
        print("will reconcile again:", error)
