description: Some calls are throttled, each in the way of its own API.

# Each run draws another seed. One that fails prints the command that replays it.
seed: random

faults:
  # AWS sends no Retry-After, and all but EC2 throttle with a 400.
  - name: aws-throttle
    match: [elbv2.*, elb.*, sts.*]
    reply: {error: Throttling}
    <<: &now-and-then
      probability: 20%
      times: always
      # Three attempts, the fewest that an AWS SDK makes by default, always get through.
      in_a_row: 2
      # A client uses only some of the APIs, and may be lucky.
      optional: true

  - name: ec2-throttle
    match: ec2.*
    reply: {error: RequestLimitExceeded}
    <<: *now-and-then

  # Priority and fairness turns a request away in plain text, before any Status could be made. It
  # lets health checks through. It would spare a cluster's admin too, but most clients are not that.
  - name: k8s-throttle
    match: k8s.*
    except: k8s.health
    reply:
      status: 429
      headers: {Retry-After: 1, Content-Type: text/plain; charset=utf-8}
      body: "Too many requests, please try again later.\n"
    <<: *now-and-then

  # The specification has no throttling. This is what a gateway in front of a broker answers.
  - name: osb-throttle
    match: osb.*
    reply: {error: TooManyRequests, headers: {Retry-After: 1}}
    <<: *now-and-then

expect:
  - description: The client reaches Raceway.
    match: "*"
