description: A request is forbidden just after its grant, which the authorizer has not seen yet.
source: https://github.com/stackrox/stackrox/pull/20733
faults:
  # The binding is stored, and a GET shows it. Only the authorizer is behind, for the first two
  # requests that depend on the binding. Requests by others, and discovery, do not count.
  - name: late-grant
    match: [k8s.rolebindings.create, k8s.clusterrolebindings.create]
    lag: {from: authorizer, calls: 2}
