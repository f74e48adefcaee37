description: A new route is seen once and then not found, so it is dropped from the state.
source: https://github.com/hashicorp/terraform/issues/5335
bug:
  client: Terraform AWS provider
  symptom: Provider produced inconsistent result
  affected: reported in 2016, and still in 3.28.0
  fixed: 4.50.0 or earlier
  command: terraform apply
  tested: 3.28.0 and 4.50.0

faults:
  # The first read after the create shows the route, and the second shows the table without it, as
  # when two reads reach different replicas. A client that trusts one sighting loses the route.
  - name: late-route
    match: ec2.CreateRoute
    lag: {from: ec2.DescribeRouteTables, after: 1, calls: 1}
