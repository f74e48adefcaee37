description: A target group is still in use just after its load balancer is deleted.
source: https://github.com/cloud-custodian/cloud-custodian/issues/3559
bug:
  client: Cloud Custodian
  symptom: ResourceInUse
  affected: reported in 2019
  command: custodian run
  stand_in: boto3

faults:
  # Every Describe shows that the balancer and its listeners are gone. Only the in-use check of the
  # next DeleteTargetGroup still meets a listener, so waiting for the delete to show does not help.
  - name: late-release
    match: elbv2.DeleteLoadBalancer
    lag: {from: references, calls: 1}

expect:
  # This also catches a client that swallows the error.
  - description: No target group is left behind.
    leftover: elbv2.targetgroups
