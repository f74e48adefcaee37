description: A request is forbidden just after its grant, as the authorizer is behind.
source: https://github.com/stackrox/stackrox/pull/20733
bug:
  client: A script that runs roxctl
  symptom: is forbidden
  affected: reported in 2026
  fixed: PR 20733
  command: YOUR_SCRIPT
  stand_in: kubectl, and the example clients

faults:
  # The binding is stored, and a GET shows it. Only the authorizer is behind, for the first two
  # requests that depend on the binding. Requests by others, and discovery, do not count.
  - name: late-grant
    match: [k8s.rolebindings.create, k8s.clusterrolebindings.create]
    lag: {from: authorizer, calls: 2}

expect:
  # Whether the client then waits for its permission shows in its exit status.
  - description: A binding is created.
    match: [k8s.rolebindings.create, k8s.clusterrolebindings.create]
    status: 201
