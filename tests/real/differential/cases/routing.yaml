define:
  maps: $core/configmaps
  a: {metadata: {name: a}}
cases:
  - name: an unknown resource
    steps: [{get: $core/widgets, status: 404}, {get: $apps/widgets/a, status: 404}]
  - name: an unknown group
    steps: [{get: /apis/none.example.com/v1/widgets, status: 404}, {get: /apis/none.example.com, status: 404}]
  - name: an unknown version
    steps: [{get: /apis/apps/v9/deployments, status: 404}, {get: /apis/apps/v9, status: 404}, {get: /api/v9, status: 404}]
  - name: an unknown subresource
    steps: [{post: $maps, body: $a}, {get: $maps/a/status, status: 404}]
  - name: a path beyond a subresource
    steps: [{get: $apps/deployments/a/status/more, status: 404}]
  - name: an unknown path
    steps: [{get: /nothing/here, status: 404}]
  - name: a namespaced object without its namespace
    steps: [{get: /api/v1/configmaps/a, status: 404}]
  - name: a cluster-wide kind inside a namespace
    steps: [{get: $core/persistentvolumes, status: 404}]
  - name: create without a namespace
    steps: [{post: /api/v1/configmaps, body: $a, status: 405}]
  - name: delete across namespaces
    steps: [{delete: "/api/v1/configmaps?labelSelector=$ns", status: 405}]
  - name: post to an object
    steps: [{post: $maps/a, body: $a, status: 405}]
  - name: put or patch a collection
    steps: [{put: $maps, body: $a, status: 405}, {patch: $maps, body: $a, status: 405}]
  - name: delete a subresource
    steps: [{delete: $apps/deployments/a/status, status: 405}]
  - name: namespaces have no deletecollection
    steps: [{delete: "/api/v1/namespaces?labelSelector=$ns", status: 405}]
  - name: the options method
    steps: [{options: $maps, status: 405}]
  - name: a trailing slash
    steps: [{post: $maps/, body: $a}, {get: $maps/}, {get: $maps/a/}]
  - name: an escaped name
    steps: [{post: $maps, body: $a}, {get: $maps/%61}]
  - name: a name that no object can have
    steps: [{get: $maps/a%25b, status: 400}]
  - name: health
    steps: [{get: /healthz}, {get: /livez}, {get: /readyz}, {get: /healthz/ping}]
  - name: the version
    steps:
      - get: /version
        mask: [body.gitVersion, body.gitCommit, body.gitTreeState, body.buildDate, body.goVersion, body.compiler, body.platform]
  - name: the core versions
    steps: [{get: /api, mask: body.serverAddressByClientCIDRs.0.serverAddress}]
  - name: a group
    steps: [{get: /apis/apps}, {get: /apis/batch/}]
  - name: the resources of apps
    steps: [{get: /apis/apps/v1}]
  - name: the resources of batch
    steps: [{get: /apis/batch/v1}]
  - name: the resources of coordination and policy
    steps: [{get: /apis/coordination.k8s.io/v1}, {get: /apis/policy/v1}]
  - name: the resources of apiextensions
    steps: [{get: /apis/apiextensions.k8s.io/v1, mask: body.resources.0.storageVersionHash}]
  - name: any media type will do
    steps:
      - {get: $maps, headers: {Accept: "*/*"}}
      - {get: $maps, headers: {Accept: null}}
      - {get: $maps, headers: {Accept: "text/html, application/json"}}
  - name: an unknown media type
    steps:
      - get: $maps
        headers: {Accept: text/html}
        status: 406
        differs: {at: body.message, why: Replies are never YAML}
