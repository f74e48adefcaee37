description: Throttling after the first step leaves a load balancer with no listener.
source: https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/5002
bug:
  client: Cluster API Provider AWS
  symptom: The load balancer gets its listener
  affected: June 2024
  fixed: PR 5004 and PR 5017
  command: YOUR_CONTROLLER
  stand_in: boto3

faults:
  # The throttling has to outlast the SDK's own retries, however many those are. So it goes on until
  # the client starts over, by looking for its balancer again, or else for a minute.
  - name: throttled-group
    match: elbv2.CreateTargetGroup
    per: rule
    times: {until: {match: elbv2.DescribeLoadBalancers, limit: 1m}}
    reply: {error: Throttling}

expect:
  # A controller that finds its balancer and takes it for finished reports no error at all.
  - description: The load balancer gets its listener.
    match: elbv2.CreateListener
    status: 200
  # The first fix made the listener and its group again on each pass.
  - description: No listener is created twice.
    match: elbv2.CreateListener
    count: {max: 1}
