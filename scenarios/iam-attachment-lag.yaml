description: A role's list lacks the policy just attached. Needs --upstream aws=moto.
source: https://github.com/hashicorp/terraform-provider-aws/issues/18435
bug:
  client: Terraform AWS provider
  symptom: Provider produced inconsistent result
  affected: 3.31.0
  fixed: 3.35.0
  command: terraform apply
  tested: 3.31.0 and 3.35.0

faults:
  # The first list of the role's policies after the attachment is the old one.
  - name: late-attachment
    match: iam.AttachRolePolicy
    lag: {from: iam.ListAttachedRolePolicies, calls: 1}

expect:
  - description: The policy is attached once.
    match: iam.AttachRolePolicy
    count: 1
