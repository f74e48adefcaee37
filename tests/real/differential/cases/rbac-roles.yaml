define:
  roles: $rbac/roles
  clusterroles: /apis/rbac.authorization.k8s.io/v1/clusterroles
  reader: {apiGroups: [""], resources: [pods], verbs: [get]}
  r: {name: r}
  own: {name: $ns}
cases:
  - name: create, read and delete
    steps:
      - {post: $roles, body: {metadata: $r, rules: [$reader]}}
      - {get: $roles/r}
      - {get: $roles}
      - {watch: "$roles?watch=true", during: [{delete: $roles/r}], events: 2}
  - name: no rules
    steps:
      - {post: $roles, body: {metadata: $r}}
      - {get: $roles/r}
  - name: an empty list of rules
    steps:
      - {post: $roles, body: {metadata: $r, rules: []}}
      - {get: $roles/r}
  - name: empty lists inside a rule
    steps:
      - post: $roles
        body: {metadata: $r, rules: [{apiGroups: [""], resources: [pods], verbs: [get], resourceNames: []}]}
  - name: names with capitals, spaces and colons
    steps:
      - {post: $roles, body: {metadata: {name: "My Role:v1"}, rules: [$reader]}}
      - {get: "$roles/My%20Role:v1"}
  - name: names that cannot stand in a path
    steps:
      - {post: $roles, body: {metadata: {name: a/b}}, status: 422}
      - {post: $roles, body: {metadata: {name: "a%b"}}, status: 422}
      - {post: $roles, body: {metadata: {name: ".."}}, status: 422}
  - name: no name
    steps:
      - {post: $roles, body: {rules: [$reader]}, status: 422}
  - name: a generated name
    steps:
      - {post: $roles, body: {metadata: {generateName: "Role:"}, rules: [$reader]}}
  - name: an empty rule
    steps:
      - {post: $roles, body: {metadata: $r, rules: [{}]}, status: 422}
  - name: a null rule
    steps:
      - {post: $roles, body: {metadata: $r, rules: [null]}, status: 422}
  - name: each missing part of a rule
    steps:
      - post: $roles
        body:
          metadata: $r
          rules:
            - {apiGroups: [""], resources: [pods]}
            - {apiGroups: [""], verbs: [get]}
            - {resources: [pods], verbs: [get]}
        status: 422
  - name: unknown verbs and resources are accepted
    steps:
      - {post: $roles, body: {metadata: $r, rules: [{apiGroups: ["?"], resources: [a/b/c, ""], verbs: [""]}]}}
  - name: null words in a rule
    steps:
      - {post: $roles, body: {metadata: $r, rules: [{apiGroups: [null], resources: [pods], verbs: [null]}]}}
  - name: a namespaced rule for URLs
    steps:
      - {post: $roles, body: {metadata: $r, rules: [{nonResourceURLs: [/a, /b], verbs: [get]}]}, status: 422}
  - name: a rule for both URLs and resources
    steps:
      - post: $clusterroles
        body: {metadata: $own, rules: [{nonResourceURLs: [/a], resourceNames: [x], verbs: [get]}]}
        status: 422
      - post: $roles
        body: {metadata: $r, rules: [{nonResourceURLs: [/a], resources: [pods]}]}
        status: 422
  - name: rules of the wrong type
    steps:
      - {post: $roles, body: {metadata: $r, rules: [{verbs: get}]}, status: 400}
  - name: a Role has no aggregationRule
    steps:
      - {post: $roles, body: {metadata: $r, aggregationRule: {}}}
  - name: a PUT creates
    steps:
      - {put: $roles/r, body: {metadata: $r, rules: [$reader]}, status: 201}
      - {put: $roles/r, body: {metadata: $r, rules: [$reader]}, status: 200}
  - name: an update is validated
    steps:
      - {post: $roles, body: {metadata: $r, rules: [$reader]}}
      - {put: $roles/r, body: {metadata: $r, rules: [{verbs: [get]}]}, status: 422}
      - {patch: $roles/r, body: {rules: [{verbs: [get]}]}, status: 422}
      - {get: $roles/r}
  - name: a strategic patch replaces the rules
    steps:
      - {post: $roles, body: {metadata: $r, rules: [$reader]}}
      - patch: $roles/r
        type: strategic
        body: {rules: [{apiGroups: [apps], resources: [deployments], verbs: [list]}]}
  - name: a duplicate
    steps:
      - {post: $clusterroles, body: {metadata: $own, rules: [$reader]}}
      - {post: $clusterroles, body: {metadata: $own, rules: [$reader]}, status: 409}
  - name: a ClusterRole loses its namespace
    steps:
      - {post: $clusterroles, body: {metadata: {name: $ns, namespace: $ns}, rules: [$reader]}}
      - {delete: $clusterroles/$ns}
  - name: a ClusterRole for URLs
    steps:
      - {post: $clusterroles, body: {metadata: $own, rules: [{nonResourceURLs: ["/a/*"], verbs: [get]}]}}
  - name: an aggregationRule without selectors
    steps:
      - {post: $clusterroles, body: {metadata: $own, aggregationRule: {}}, status: 422}
  - name: an aggregationRule with a bad operator
    steps:
      - post: $clusterroles
        body:
          metadata: $own
          aggregationRule: {clusterRoleSelectors: [{matchExpressions: [{key: a, operator: Near}]}]}
        status: 422
  - name: an aggregationRule with a bad label
    steps:
      - post: $clusterroles
        body:
          metadata: $own
          aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}, {matchLabels: {a: "b c"}}]}
        status: 422
  - name: an aggregate keeps its own rules until the controller runs
    steps:
      - post: $clusterroles
        body: {metadata: $own, rules: [$reader], aggregationRule: {clusterRoleSelectors: [{matchLabels: {$ns: x}}]}}
      - {get: $clusterroles/$ns}
