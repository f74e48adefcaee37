description: Some calls take effect, and their connection closes with no answer.

# Each run draws another seed. One that fails prints the command that replays it.
seed: random

faults:
  # The client cannot tell whether its write happened. It has to look, or to send it again and make
  # sense of "already exists" and "not found".
  - name: lost-write
    match: &apis [elbv2.*, elb.*, ec2.*, sts.*, k8s.*, osb.*]
    effect: write
    probability: 25%
    <<: &lost
      times: always
      # Three attempts, the fewest that an AWS SDK makes by default, always get through.
      in_a_row: 2
      # The client may be lucky.
      optional: true
      # A close, as from a proxy that restarts. Some SDKs never retry a reset, by design.
      cut: {at: after, how: close}

  # A watch that is picked ends after its first events, and the client has to resume it.
  - name: lost-read
    match: *apis
    effect: read
    probability: 10%
    <<: *lost

expect:
  - description: The client reaches Raceway.
    match: "*"
