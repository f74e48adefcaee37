description: A new listener rule can be described, but its tags cannot.
source: https://github.com/hashicorp/terraform-provider-aws/issues/20442
bug:
  client: Terraform AWS provider
  symptom: RuleNotFound
  affected: 3.52.0, and still reported in 2023
  command: terraform apply
  tested: 3.52.0
  stand_in: boto3 for a fixed client

faults:
  # Each operation catches up by itself: that DescribeRules finds the rule says nothing of what
  # DescribeTags will. So it is not enough to wait until the rule can be described.
  - name: late-tags
    match: elbv2.CreateRule
    lag: {from: elbv2.DescribeTags, calls: 1}

expect:
  # The count is for each object whose tags the client asked for.
  - description: The tags are asked for until they come.
    match: elbv2.DescribeTags
    status: 200
    count: {min: 1}
