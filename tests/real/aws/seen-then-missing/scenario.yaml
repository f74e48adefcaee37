description: A new target group is seen once, and then is missing again.
faults:
  - name: flicker
    match: elbv2.CreateTargetGroup
    lag: {from: elbv2.DescribeTargetGroups, after: 1, calls: 1}
