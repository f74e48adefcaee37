"""Creates a rule, describes it, and reads its tags."""

from elb import NOT_HERE, create_balancer, create_listener, elbv2, retried_if_fixed

made = elbv2.create_rule(
    ListenerArn=create_listener(create_balancer()),
    Priority=1,
    Conditions=[{"Field": "path-pattern", "Values": ["/old"]}],
    Actions=NOT_HERE,
)
rule = made["Rules"][0]["RuleArn"]
elbv2.describe_rules(RuleArns=[rule])
retried_if_fixed("RuleNotFound", elbv2.describe_tags, ResourceArns=[rule])
