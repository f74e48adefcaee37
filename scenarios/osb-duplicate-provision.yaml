description: A provision that is repeated while in progress gets 409 and {}, not 202.
source: https://github.com/kubernetes-retired/service-catalog/issues/1639
bug:
  client: Kubernetes service catalog
  symptom: "Status: 409"
  affected: before 0.1.11
  fixed: 0.1.11
  command: YOUR_PLATFORM
  stand_in: the example clients

faults:
  - name: conflict-on-duplicate
    match: osb.provision
    # Equal to an earlier provision of this instance whose operation has not ended.
    duplicate: in-progress
    times: always
    # A client that never sends a duplicate has avoided the bug, and passes.
    optional: true
    # The exact answer of the broker in the report: no error code and no description.
    reply: {status: 409, body: {}}

expect:
  # Without this, a client that never reached the broker would pass.
  - description: An instance is provisioned.
    match: osb.provision
    status: 2xx
  - description: The client keeps every duty of a platform.
    finding: "osb.*"
    level: breach
