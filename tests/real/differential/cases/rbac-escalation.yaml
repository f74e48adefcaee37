# In each case the user may write RBAC objects, and holds what the role "held" says.
define:
  all: /apis/rbac.authorization.k8s.io/v1
  me: {kind: User, name: $user}
  x: {name: x}
  writer: {apiGroups: [rbac.authorization.k8s.io], resources: ["*"], verbs: [create, update, patch]}
  pods: {apiGroups: [""], resources: [pods], verbs: [get, list]}
  secrets: {apiGroups: [""], resources: [secrets], verbs: [get]}
  aggregation: {clusterRoleSelectors: [{matchLabels: {$ns: x}}]}
  steps:
    - &bind
      post: $rbac/rolebindings
      body: {metadata: {name: held}, roleRef: {kind: Role, name: held}, subjects: [{kind: User, name: $user}]}
    - &bind-everywhere
      post: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
      body: {metadata: {name: $ns}, roleRef: {kind: ClusterRole, name: $ns}, subjects: [{kind: User, name: $user}]}
    - &hold-pods {post: $rbac/roles, body: {metadata: {name: held}, rules: [$writer, $pods]}}
    - &hold-pods-everywhere {post: $all/clusterroles, body: {metadata: {name: $ns}, rules: [$writer, $pods]}}
    - &secret-role {post: $rbac/roles, body: {metadata: {name: secret}, rules: [$secrets]}}
cases:
  - name: a role of what is held
    steps:
      - *hold-pods
      - *bind
      - {post: $rbac/roles, body: {metadata: $x, rules: [$pods]}, as: user}
  - name: a role of more than is held
    steps:
      - *hold-pods
      - *bind
      - post: $rbac/roles
        body:
          metadata: $x
          rules:
            - {apiGroups: ["", apps], resources: [secrets, pods], verbs: [watch, get]}
            - {apiGroups: [""], resources: [pods], verbs: [delete, watch]}
            - {apiGroups: [""], resources: [pods], resourceNames: [b, a], verbs: [get, patch]}
        as: user
        status: 403
      - {get: $rbac/roles/x, status: 404}
  - name: a wildcard is only covered by a wildcard
    steps:
      - *hold-pods
      - *bind
      - {post: $rbac/roles, body: {metadata: $x, rules: [{apiGroups: ["*"], resources: [pods, "*"], verbs: [get, "*"]}]}, as: user, status: 403}
  - name: holding one name does not cover all
    steps:
      - post: $rbac/roles
        body: {metadata: {name: held}, rules: [$writer, {apiGroups: [""], resources: [secrets], resourceNames: [a, ""], verbs: [get]}]}
      - *bind
      - {post: $rbac/roles, body: {metadata: $x, rules: [$secrets]}, as: user, status: 403}
      - {post: $rbac/roles, body: {metadata: $x, rules: [{apiGroups: [""], resources: [secrets], resourceNames: [a], verbs: [get]}]}, as: user}
  - name: a subresource of everything covers one
    steps:
      - {post: $rbac/roles, body: {metadata: {name: held}, rules: [$writer, {apiGroups: [""], resources: ["*/log"], verbs: [get]}]}}
      - *bind
      - {post: $rbac/roles, body: {metadata: $x, rules: [{apiGroups: [""], resources: [pods/log, "*/log"], verbs: [get]}]}, as: user}
      - {put: $rbac/roles/x, body: {metadata: $x, rules: [{apiGroups: [""], resources: [pods/exec], verbs: [get]}]}, as: user, status: 403}
  - name: non-resource URLs
    steps:
      - *hold-pods-everywhere
      - *bind-everywhere
      - post: $all/clusterroles
        body: {metadata: {name: $ns-x}, rules: [{nonResourceURLs: [/metrics, /apis/x, "*"], verbs: [get, post]}]}
        as: user
        status: 403
      - {post: $all/clusterroles, body: {metadata: {name: $ns-x}, rules: [{nonResourceURLs: ["/apis/x/*"], verbs: [get]}]}, as: user}
  - name: it comes before validation and uniqueness
    steps:
      - *hold-pods
      - *bind
      - {post: $rbac/roles, body: {metadata: {name: a/b}, rules: [$secrets]}, as: user, status: 403}
      - {post: $rbac/roles, body: {metadata: {name: held}, rules: [$secrets]}, as: user, status: 403}
      - {post: $rbac/roles, body: {metadata: $x, rules: [{verbs: [get]}]}, as: user, status: 422}
  - name: with a generated name
    steps:
      - *hold-pods
      - *bind
      - {post: $rbac/roles, body: {metadata: {generateName: x-}, rules: [$secrets]}, as: user, status: 403}
  - name: in a dry run
    steps:
      - *hold-pods
      - *bind
      - {post: "$rbac/roles?dryRun=All", body: {metadata: $x, rules: [$secrets]}, as: user, status: 403}
  - name: widening one's own role
    steps:
      - *hold-pods
      - *bind
      - {patch: $rbac/roles/held, type: json-patch, body: [{op: add, path: /rules/-, value: $secrets}], as: user, status: 403}
  - name: only owners and finalizers of a greater role may change
    steps:
      - *hold-pods
      - *bind
      - *secret-role
      - {patch: $rbac/roles/secret, body: {metadata: {labels: {a: b}}}, as: user, status: 403}
      - {patch: $rbac/roles/secret, body: {metadata: {finalizers: [example.com/f]}}, as: user}
      - {patch: $rbac/roles/secret, body: {rules: [$pods]}, as: user}
  - name: the escalate verb
    steps:
      - post: $rbac/roles
        body: {metadata: {name: held}, rules: [$writer, {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [escalate]}]}
      - *bind
      - {post: $rbac/roles, body: {metadata: $x, rules: [$secrets]}, as: user}
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: Role, name: x}}, as: user, status: 403}
  - name: escalate by name does not cover a POST
    steps:
      - post: $rbac/roles
        body:
          metadata: {name: held}
          rules: [$writer, {apiGroups: [rbac.authorization.k8s.io], resources: [roles], resourceNames: [x], verbs: [escalate]}]
      - *bind
      - {post: $rbac/roles, body: {metadata: $x, rules: [$secrets]}, as: user, status: 403}
      - {put: $rbac/roles/x, body: {metadata: $x, rules: [$secrets]}, as: user}
  - name: what is held in a namespace does not count cluster-wide
    steps:
      - {post: $all/clusterroles, body: {metadata: {name: $ns}, rules: [$writer]}}
      - *bind-everywhere
      - *hold-pods
      - *bind
      - {post: $all/clusterroles, body: {metadata: {name: $ns-x}, rules: [$pods]}, as: user, status: 403}
  - name: a missing role of the writer is mentioned
    steps:
      - *hold-pods
      - *bind
      - {post: $rbac/rolebindings, body: {metadata: {name: ghost}, roleRef: {kind: Role, name: ghost}, subjects: [$me]}}
      - {post: $rbac/roles, body: {metadata: $x, rules: [$secrets]}, as: user, status: 403}
      - {post: $rbac/rolebindings, body: {metadata: {name: other}, roleRef: {kind: ClusterRole, name: other}, subjects: [$me]}}
      - {post: $rbac/roles, body: {metadata: $x, rules: [$secrets]}, as: user, status: 403}
  - name: an aggregationRule needs everything
    steps:
      - *hold-pods-everywhere
      - *bind-everywhere
      - {post: $all/clusterroles, body: {metadata: {name: $ns-x}, aggregationRule: $aggregation}, as: user, status: 403}
      - {post: $all/clusterroles, body: {metadata: {name: $ns-x}, aggregationRule: $aggregation}}
      - {put: $all/clusterroles/$ns-x, body: {metadata: {name: $ns-x}}, as: user, status: 403}
  - name: cluster-admin may do it all
    steps:
      - post: $all/clusterrolebindings
        body: {metadata: {name: $ns}, roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [$me]}
      - {post: $all/clusterroles, body: {metadata: {name: $ns-x}, aggregationRule: $aggregation}, as: user}
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: Role, name: ghost}}, as: user}
  - name: binding what is held
    steps:
      - *hold-pods
      - *bind
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: Role, name: held}}, as: user}
  - name: binding more than is held
    steps:
      - *hold-pods
      - *bind
      - *secret-role
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: Role, name: secret}}, as: user, status: 403}
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: ClusterRole, name: cluster-admin}}, as: user, status: 403}
  - name: joining a greater binding
    steps:
      - *hold-pods
      - *bind
      - *secret-role
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: Role, name: secret}}}
      - {patch: $rbac/rolebindings/x, body: {subjects: [$me]}, as: user, status: 403}
  - name: binding a missing role
    steps:
      - *hold-pods
      - *bind
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: Role, name: ghost}}, as: user, status: 404}
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: ClusterRole, name: ghost}}, as: user, status: 404}
  - name: binding through a broken roleRef
    steps:
      - *hold-pods-everywhere
      - *bind-everywhere
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: Robot, name: r}}, as: user, status: 500}
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: Role}}, as: user, status: 400}
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: Role, name: a/b}}, as: user, status: 400}
      - {post: $all/clusterrolebindings, body: {metadata: {name: $ns-x}, roleRef: {kind: Role, name: r}}, as: user, status: 400}
  - name: the bind verb, by name
    steps:
      - post: $rbac/roles
        body:
          metadata: {name: held}
          rules: [$writer, {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [cluster-admin], verbs: [bind]}]
      - *bind
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: ClusterRole, name: "system:auth-delegator"}}, as: user, status: 403}
      - {post: $rbac/rolebindings, body: {metadata: $x, roleRef: {kind: ClusterRole, name: cluster-admin}}, as: user}
  - name: a ClusterRoleBinding of more than is held
    steps:
      - *hold-pods-everywhere
      - *bind-everywhere
      - {post: $all/clusterrolebindings, body: {metadata: {name: $ns-x}, roleRef: {kind: ClusterRole, name: cluster-admin}}, as: user, status: 403}
      - {post: $all/clusterrolebindings, body: {metadata: {name: $ns-x}, roleRef: {kind: ClusterRole, name: $ns}}, as: user}
