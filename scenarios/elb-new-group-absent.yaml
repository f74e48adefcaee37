description: A new target group is not found, so it exists but is not in the state.
source: https://github.com/hashicorp/terraform-provider-aws/issues/18633
bug:
  client: Terraform AWS provider
  symptom: Provider produced inconsistent result
  affected: up to 3.35.0
  fixed: 3.36.0
  command: terraform apply
  tested: 3.35.0 and 3.37.0

faults:
  # Only the first DescribeTargetGroups on each new group sees the time before the create. Every
  # other operation finds the group, or the client would stumble earlier, over another error.
  - name: late-group
    match: elbv2.CreateTargetGroup
    lag: {from: elbv2.DescribeTargetGroups, calls: 1}

expect:
  # A correct client does not take the first "not found" after its own create for the truth.
  - description: The group is looked up until it is found.
    match: elbv2.DescribeTargetGroups
    status: 200
