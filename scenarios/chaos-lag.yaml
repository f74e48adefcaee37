description: Some writes show late, wherever the real service can serve stale data.

# Each run draws another seed. One that fails prints the command that replays it.
seed: random

# Every rule is optional, since a client uses only some of the APIs, and may be lucky.
faults:
  # AWS is eventually consistent throughout: any call may miss a new resource, or see an old value.
  # Counting calls keeps a replay exact, and the limit keeps the lag as short as a real one.
  - name: aws-lag
    match: [elbv2.*, elb.*, ec2.*]
    effect: write
    probability: 30%
    times: always
    optional: true
    lag: {calls: 2, limit: 10s}

  # A plain GET or list is never stale. Only caches are: watches, the authorizer, and reads with
  # resourceVersion=0. An open watch makes no calls to count, so this goes by time.
  - name: k8s-lag
    match: k8s.*
    effect: write
    probability: 30%
    times: always
    optional: true
    lag: 1s

  # A broker's polls are kept true, since the protocol rests on them. Its fetches may trail...
  - name: osb-lag
    match: osb.*
    effect: write
    probability: 30%
    times: always
    optional: true
    lag: {from: [osb.fetch_instance, osb.fetch_binding], calls: 2, limit: 10s}
  # ...and its operations may take more polls than usual.
  - name: osb-slow-operation
    match: osb.*
    effect: write
    probability: 30%
    times: always
    optional: true
    settle: {calls: 3, limit: 10s}

expect:
  - description: The client reaches Raceway.
    match: "*"
