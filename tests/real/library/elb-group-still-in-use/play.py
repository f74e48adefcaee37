"""Deletes a balancer, and then its group."""

from elb import create_balancer, create_group, create_listener, elbv2, retried_if_fixed

balancer, group = create_balancer(), create_group()
create_listener(balancer, group)

elbv2.delete_load_balancer(LoadBalancerArn=balancer)
retried_if_fixed("ResourceInUse", elbv2.delete_target_group, TargetGroupArn=group)
