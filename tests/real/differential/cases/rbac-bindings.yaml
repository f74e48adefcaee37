define:
  bindings: $rbac/rolebindings
  clusterbindings: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
  b: {name: b}
  own: {name: $ns}
  role: {kind: Role, name: r}
  clusterrole: {kind: ClusterRole, name: $ns}
  someone: {kind: User, name: $ns-someone}
cases:
  - name: API groups are filled in
    steps:
      - post: $bindings
        body:
          metadata: $b
          roleRef: $role
          subjects: [$someone, {kind: Group, name: g}, {kind: ServiceAccount, name: a}]
      - {get: $bindings/b}
  - name: no subjects
    steps:
      - {post: $bindings, body: {metadata: $b, roleRef: $role}}
      - {post: $bindings, body: {metadata: {name: c}, roleRef: $role, subjects: []}}
  - name: a repeated subject is kept
    steps:
      - {post: $bindings, body: {metadata: $b, roleRef: $role, subjects: [$someone, $someone]}}
  - name: a duplicate RoleBinding
    steps:
      - {post: $bindings, body: {metadata: $b, roleRef: $role}}
      - {post: $bindings, body: {metadata: $b, roleRef: $role}, status: 409}
  - name: a duplicate ClusterRoleBinding with a namespace
    steps:
      - {post: $clusterbindings, body: {metadata: {name: $ns, namespace: a}, roleRef: $clusterrole}}
      - {post: $clusterbindings, body: {metadata: {name: $ns, namespace: b}, roleRef: $clusterrole}, status: 409}
      - {delete: $clusterbindings/$ns}
  - name: no roleRef
    steps:
      - {post: $bindings, body: {metadata: $b}, status: 422}
      - {post: $clusterbindings, body: {metadata: $own}, status: 422}
  - name: a roleRef of another group
    steps:
      - {post: $bindings, body: {metadata: $b, roleRef: {apiGroup: apps, kind: Role, name: r}}, status: 422}
  - name: a roleRef in lower case
    steps:
      - {post: $bindings, body: {metadata: $b, roleRef: {kind: role, name: r}}, status: 422}
  - name: a roleRef with a bad name
    steps:
      - {post: $bindings, body: {metadata: $b, roleRef: {kind: Role, name: "a/%"}}, status: 422}
  - name: a ClusterRoleBinding cannot refer to a Role
    steps:
      - {post: $clusterbindings, body: {metadata: $own, roleRef: $role}, status: 422}
  - name: an empty subject
    steps:
      - {post: $bindings, body: {metadata: $b, roleRef: $role, subjects: [{}]}, status: 422}
  - name: an unknown kind of subject
    steps:
      - {post: $bindings, body: {metadata: $b, roleRef: $role, subjects: [{kind: Robot, name: x}]}, status: 422}
  - name: subjects of the wrong group
    steps:
      - post: $bindings
        body:
          metadata: $b
          roleRef: $role
          subjects:
            - {kind: User, name: x, apiGroup: v1}
            - {kind: Group, name: x, apiGroup: v1}
            - {kind: ServiceAccount, name: x, apiGroup: rbac.authorization.k8s.io}
        status: 422
  - name: a ServiceAccount with a bad name
    steps:
      - post: $bindings
        body: {metadata: $b, roleRef: $role, subjects: [{kind: ServiceAccount, name: Bad_Name}]}
        status: 422
  - name: a cluster-wide ServiceAccount needs a namespace
    steps:
      - post: $clusterbindings
        body: {metadata: $own, roleRef: $clusterrole, subjects: [{kind: ServiceAccount, name: a}]}
        status: 422
  - name: a user may have any name and a namespace
    steps:
      - post: $bindings
        body: {metadata: $b, roleRef: $role, subjects: [{kind: User, name: "a/b \"é\"", namespace: "?"}]}
  - name: an update cannot change the roleRef
    steps:
      - {post: $bindings, body: {metadata: $b, roleRef: $role}}
      - {put: $bindings/b, body: {metadata: $b, roleRef: {kind: Role, name: other}}, status: 422}
      - {put: $bindings/b, body: {metadata: $b, roleRef: {kind: ClusterRole, name: r}}, status: 422}
      - {put: $bindings/b, body: {metadata: $b}, status: 422}
  - name: a patch cannot change the roleRef
    steps:
      - {post: $clusterbindings, body: {metadata: $own, roleRef: $clusterrole}}
      - {patch: $clusterbindings/$ns, body: {roleRef: {name: other}}, status: 422}
      - {patch: $clusterbindings/$ns, type: strategic, body: {roleRef: {name: other}}, status: 422}
      - patch: $clusterbindings/$ns
        type: json-patch
        body: [{op: replace, path: /roleRef/name, value: other}]
        status: 422
  - name: leaving out the API group changes nothing
    steps:
      - {post: $bindings, body: {metadata: $b, roleRef: $role, subjects: [$someone]}}
      - {put: $bindings/b, body: {metadata: $b, roleRef: $role, subjects: [$someone]}}
  - name: subjects can change
    steps:
      - {put: $bindings/b, body: {metadata: $b, roleRef: $role, subjects: [$someone]}}
      - {patch: $bindings/b, type: strategic, body: {subjects: [{kind: Group, name: g}]}}
      - {patch: $bindings/b, body: {subjects: null}}
  - name: applied twice
    steps:
      - &apply
        patch: $bindings/b?fieldManager=helm
        type: apply
        body:
          apiVersion: rbac.authorization.k8s.io/v1
          kind: RoleBinding
          metadata: $b
          roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
          subjects: [{kind: ServiceAccount, name: a, namespace: $ns}]
      - *apply
