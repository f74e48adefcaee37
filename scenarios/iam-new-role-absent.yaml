description: A new IAM role is not found. Needs --upstream aws=moto.
source: https://github.com/hashicorp/terraform-provider-aws/issues/18435
bug:
  client: Terraform AWS provider
  symptom: Provider produced inconsistent result
  affected: 3.31.0
  fixed: 3.35.0
  command: terraform apply
  tested: 3.31.0 and 3.35.0

faults:
  # Only the first GetRole on each new role sees the time before the create.
  - name: late-role
    match: iam.CreateRole
    lag: {from: iam.GetRole, calls: 1}

expect:
  - description: The role is looked up until it is found.
    match: iam.GetRole
    status: 200
