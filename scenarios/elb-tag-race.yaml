description: Tagging a new target group fails because AddTags cannot see it yet.
source: https://github.com/hashicorp/terraform-provider-aws/issues/16860
bug:
  client: Terraform AWS provider
  symptom: error tagging resource
  affected: up to 3.28.0
  fixed: 3.29.0
  command: terraform apply
  tested: 3.28.0 and 3.29.0

faults:
  # The group is created, and every other operation finds it at once. Only the first AddTags on
  # each new group still sees the time before, and so answers TargetGroupNotFound.
  # Counting calls, not seconds, makes that so on a fast machine and a slow one alike.
  - name: late-group
    match: elbv2.CreateTargetGroup
    lag: {from: elbv2.AddTags, calls: 1}

expect:
  # A correct client tries again until the tags are on. The count is per group.
  - description: Each group gets its tags.
    match: elbv2.AddTags
    status: 200
    count: {min: 1}
