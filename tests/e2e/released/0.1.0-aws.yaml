# Scenarios that 0.1.0 loaded, though its manual did not show them. Never edit them.
# Globs that match more operations and kinds now.
faults:
  - {match: "elb*", reply: {error: TargetGroupNotFound}}
  - {match: "*.DescribeTags", reply: {error: duplicate}}
  - {match: "*Create*Listener*", lag: {from: "*.Describe*", calls: 1}}
  - {match: "e*", settle: failed}
expect:
  - {match: "elb*", error: "*NotFound", total: 0}
  - {leftover: "elb*"}
  - {leftover: "*@eu-west-1"}
---
# Empty values in the place of ids.
given:
  - call: elbv2.CreateLoadBalancer
    with: {Name: nlb, Type: network, Subnets: [subnet-1, null], SecurityGroups: {}}
