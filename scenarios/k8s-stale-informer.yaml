description: A controller creates a Role twice, since its cache has not seen the first.
source: https://github.com/rancher/rancher/issues/23804
bug:
  client: Rancher
  symptom: already exists
  affected: 2.3.3
  fixed: PR 24436
  command: YOUR_CONTROLLER
  stand_in: curl

faults:
  # The role is stored, and a GET shows it. Its ADDED event, and every later event of that watch,
  # waits until the client has tried to create it again. An open watch makes no calls to count, so
  # the limit is what lets a client through that simply waits for its cache.
  - name: late-event
    match: k8s.roles.create
    lag:
      from: watch
      until: {match: k8s.roles.create, object: same, at: after, limit: 30s}

expect:
  # A second create is no fault in itself. Taking its AlreadyExists for a failure is, and that shows
  # in the client's exit status or its log.
  - description: The role is created.
    match: k8s.roles.create
    status: 201
