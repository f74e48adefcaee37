description: A hook is created again while the old one is still terminating.
source: https://github.com/helm/helm/issues/8863
bug:
  client: Helm
  symptom: object is being deleted
  affected: up to 3.13.3
  fixed: 3.14.0
  command: helm upgrade RELEASE CHART
  tested: 3.9.0 and 3.14.4

faults:
  # A delete only marks the object, which stays until it has been looked at once. A create is no
  # look, so a client that waits for the object to go gets through, and one that does not is refused.
  - name: slow-termination
    match: k8s.*.delete
    settle: {calls: 1, limit: 30s}

expect:
  - description: Nothing is created while its namesake still exists.
    match: k8s.*.create
    error: AlreadyExists
    total: 0
