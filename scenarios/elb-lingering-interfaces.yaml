description: A deleted load balancer's interfaces keep its security group in use.
source: https://github.com/hashicorp/terraform-provider-aws/issues/40
bug:
  client: Terraform AWS provider
  symptom: DependencyViolation
  affected: reported in 2015
  fixed: releases that delete the interfaces themselves
  command: terraform destroy
  tested: 4.50.0
  stand_in: boto3 for an affected release

faults:
  # The interfaces stay for longer than a client cares to wait. For one that is to get through by
  # retrying, write `settle: {calls: 2}`.
  - name: slow-release
    match: elb.DeleteLoadBalancer
    settle: 10m

expect:
  - description: No security group is left behind.
    leftover: ec2.securitygroups
