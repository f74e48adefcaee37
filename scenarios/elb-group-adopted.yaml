description: Creating a target group under a taken name adopts the existing one.
source: https://github.com/hashicorp/terraform-provider-aws/issues/1842
bug:
  client: Terraform AWS provider
  symptom: No group gets a second owner
  affected: up to 4.49.0
  fixed: 4.50.0
  command: terraform apply
  tested: 4.48.0 and 4.50.0

# No fault is injected. A create with the name and settings of an existing group succeeds, and
# returns that group. Two resources then own it, and the client sees nothing amiss.
expect:
  # The fixed provider looks before it creates, and stops with "already exists".
  - description: No group gets a second owner.
    match: elbv2.CreateTargetGroup
    duplicate: true
    status: 200
    count: 0
  # Without this, a client that made no group at all would pass.
  - description: A group is created.
    match: elbv2.CreateTargetGroup
    status: 200
