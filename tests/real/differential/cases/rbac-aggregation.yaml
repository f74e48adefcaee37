controllers: true
define:
  roles: /apis/rbac.authorization.k8s.io/v1/clusterroles
  whole: $roles/$ns
  pods: {apiGroups: [""], resources: [pods], verbs: [get]}
  jobs: {apiGroups: [batch], resources: [jobs], verbs: [get]}
  aggregate:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: $ns}
    aggregationRule: {clusterRoleSelectors: [{matchLabels: {$ns: part}}]}
    rules: []
  steps:
    - &aggregate {post: $roles, body: $aggregate}
    - &pods {post: $roles, body: {metadata: {name: $ns-b, labels: {$ns: part}}, rules: [$pods]}}
    - &jobs {post: $roles, body: {metadata: {name: $ns-a, labels: {$ns: part}}, rules: [$jobs, $pods]}}
    - &has-pods {get: $whole, until: {body.rules: [$pods]}}
    - &has-both {get: $whole, until: {body.rules: [$jobs, $pods]}}
cases:
  - name: parts come in name order, without repeats
    steps: [*pods, *jobs, *aggregate, *has-both]
  - name: a later part is taken in
    steps: [*aggregate, *pods, *has-pods, *jobs, *has-both]
  - name: a deleted part is taken out
    steps: [*pods, *jobs, *aggregate, *has-both, {delete: $roles/$ns-a}, *has-pods]
  - name: a part that loses its label is taken out
    steps:
      - *pods
      - *aggregate
      - *has-pods
      - {patch: $roles/$ns-b, body: {metadata: {labels: null}}}
      - {get: $whole, until: {body.rules: null}}
  - name: a changed part is followed
    steps:
      - *pods
      - *aggregate
      - *has-pods
      - {patch: $roles/$ns-b, body: {rules: [$jobs, $pods]}}
      - *has-both
  - name: selectors come in their own order
    steps:
      - *pods
      - {post: $roles, body: {metadata: {name: $ns-c, labels: {$ns: first}}, rules: [$jobs]}}
      - post: $roles
        body:
          metadata: {name: $ns, labels: {$ns: itself}}
          aggregationRule:
            clusterRoleSelectors: [{matchLabels: {$ns: first}}, {matchExpressions: [{key: $ns, operator: Exists}]}]
      - *has-both
  - name: aggregates nest
    steps:
      - *aggregate
      - post: $roles
        body:
          metadata: {name: $ns-middle, labels: {$ns: part}}
          aggregationRule: {clusterRoleSelectors: [{matchLabels: {$ns: inner}}]}
      - {post: $roles, body: {metadata: {name: $ns-inner, labels: {$ns: inner}}, rules: [$pods]}}
      - *has-pods
  - name: an update empties it until it is refilled
    steps: [*pods, *aggregate, *has-pods, {put: $whole, body: $aggregate}, *has-pods]
  - name: applying empty rules conflicts with the controller
    steps:
      - *pods
      - *aggregate
      - *has-pods
      - {patch: "$whole?fieldManager=m", type: apply, body: $aggregate, status: 409}
