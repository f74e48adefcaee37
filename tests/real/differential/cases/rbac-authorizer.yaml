define:
  all: /apis/rbac.authorization.k8s.io/v1
  maps: $core/configmaps
  me: {kind: User, name: $user}
  steps:
    - &map {post: $core/configmaps, body: {metadata: {name: a}}}
    - &bind
      post: $rbac/rolebindings
      body: {metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: $user}]}
    - &bind-everywhere
      post: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
      body: {metadata: {name: $ns}, roleRef: {kind: ClusterRole, name: $ns}, subjects: [{kind: User, name: $user}]}
    - &reader
      post: $rbac/roles
      body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list]}]}
    - &cluster-reader
      post: /apis/rbac.authorization.k8s.io/v1/clusterroles
      body: {metadata: {name: $ns}, rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list]}]}
cases:
  - name: every verb is forbidden at first
    steps:
      - {get: $maps/a, as: user, status: 403}
      - {get: $maps, as: user, status: 403}
      - {watch: "$maps?watch=true", as: user, status: 403}
      - {post: $maps, body: {metadata: {name: a}}, as: user, status: 403}
      - {put: $maps/a, body: {metadata: {name: a}}, as: user, status: 403}
      - {patch: $maps/a, body: {}, as: user, status: 403}
      - {delete: $maps/a, as: user, status: 403}
      - {delete: $maps, as: user, status: 403}
  - name: forbidden at the cluster scope
    steps:
      - {get: /api/v1/namespaces, as: user, status: 403}
      - {get: /api/v1/configmaps, as: user, status: 403}
      - {get: $all/clusterroles/view, as: user, status: 403}
  - name: a namespace is in itself
    steps:
      - {get: $core, as: user, status: 403}
      - {post: $rbac/roles, body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [namespaces], verbs: [get]}]}}
      - *bind
      - {get: $core, as: user}
      - {get: $core/status, as: user, status: 403}
      - {get: /api/v1/namespaces/default, as: user, status: 403}
  - name: forbidden comes before not found
    steps:
      - {get: $core/nothings/a, as: user, status: 403}
      - {get: /apis/nowhere.example/v9/things, as: user, status: 403}
      - {get: $maps/a/nothing, as: user, status: 403}
  - name: forbidden comes before a bad body
    steps:
      - {post: $maps, raw: "{", as: user, status: 403}
      - {post: $maps, raw: "x", type: text/plain, as: user, status: 403}
      - {get: "$maps?labelSelector=%21%21", as: user, status: 403}
  - name: markup in a denial is escaped
    steps:
      - {get: "$core/a%3Cb%3E%26/c%3C", as: user, status: 403}
  - name: anonymous callers
    steps:
      - {get: $maps, as: anonymous, status: 403}
      - {get: /api, as: anonymous, status: 403}
      - {get: /, as: anonymous, status: 403}
      - {get: /healthz, as: anonymous}
  - name: a wrong token
    steps:
      - {get: $maps, token: wrong, status: 401}
      - {get: /healthz, token: wrong, status: 401}
      - {post: $maps, raw: "{", token: a.b.c, status: 401}
  - name: forms of the Authorization header
    steps:
      - {get: $maps, headers: {Authorization: "bearer $user-token"}, status: 403}
      - {get: $maps, headers: {Authorization: "Bearer $user-token more"}, status: 403}
      - {get: $maps, headers: {Authorization: Basic YTpi}, status: 403}
      - {get: $maps, headers: {Authorization: Bearer}, status: 403}
  - name: discovery is open to users, for reading
    steps:
      - {get: /apis/authorization.k8s.io/v1, as: user}
      - {get: /apis/authentication.k8s.io/v1, as: user}
      - {post: /apis, body: {}, as: user, status: 403}
      - {get: /metrics, as: user, status: 403}
  - name: a Role grants in its namespace alone
    steps:
      - *map
      - *reader
      - *bind
      - {get: $maps/a, as: user}
      - {get: $maps/missing, as: user, status: 404}
      - {delete: $maps/a, as: user, status: 403}
      - {get: $core/secrets, as: user, status: 403}
      - {get: /api/v1/namespaces/default/configmaps, as: user, status: 403}
      - {get: /api/v1/configmaps, as: user, status: 403}
  - name: a ClusterRole bound in one namespace
    steps:
      - *cluster-reader
      - {post: $rbac/rolebindings, body: {metadata: {name: b}, roleRef: {kind: ClusterRole, name: $ns}, subjects: [$me]}}
      - {get: $maps, as: user}
      - {get: /api/v1/namespaces/default/configmaps, as: user, status: 403}
  - name: a ClusterRole bound everywhere
    steps:
      - *cluster-reader
      - *bind-everywhere
      - {get: $maps, as: user}
      - {get: "/api/v1/configmaps?labelSelector=$ns", as: user}
  - name: a grant to a group
    steps:
      - *reader
      - post: $rbac/rolebindings
        body: {metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: Group, name: $group}]}
      - {get: $maps, as: user}
  - name: a group is not a user of that name
    steps:
      - *reader
      - post: $rbac/rolebindings
        body:
          metadata: {name: b}
          roleRef: {kind: Role, name: r}
          subjects: [{kind: Group, name: $user}, {kind: User, name: $group}, {kind: User, name: "*"}]
      - {get: $maps, as: user, status: 403}
  - name: a grant to everyone unauthenticated
    steps:
      - *reader
      - post: $rbac/rolebindings
        body: {metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: Group, name: "system:unauthenticated"}]}
      - {get: $maps, as: anonymous}
      - {get: $maps, as: user, status: 403}
  - name: deleting the binding revokes
    steps:
      - *reader
      - *bind
      - {get: $maps, as: user}
      - {delete: $rbac/rolebindings/b}
      - {get: $maps, as: user, status: 403}
  - name: removing the subject revokes
    steps:
      - *reader
      - *bind
      - {patch: $rbac/rolebindings/b, body: {subjects: [{kind: User, name: other}]}}
      - {get: $maps, as: user, status: 403}
  - name: a binding held by a finalizer still grants
    steps:
      - *reader
      - *bind
      - {patch: $rbac/rolebindings/b, body: {metadata: {finalizers: [example.com/hold]}}}
      - {delete: $rbac/rolebindings/b}
      - {get: $maps, as: user}
  - name: a dry run grants nothing
    steps:
      - *reader
      - {<<: *bind, post: "$rbac/rolebindings?dryRun=All"}
      - {get: $maps, as: user, status: 403}
  - name: a binding may come before its Role
    steps:
      - *bind
      - {get: $maps, as: user, status: 403}
      - *reader
      - {get: $maps, as: user}
  - name: a missing ClusterRole is named
    steps:
      - *bind-everywhere
      - {get: $maps, as: user, status: 403}
      - {get: /metrics, as: user, status: 403}
      - *bind
      - {get: $maps, as: user, status: 403}
  - name: one missing role is named once
    steps:
      - *bind
      - {post: $rbac/rolebindings, body: {metadata: {name: c}, roleRef: {kind: Role, name: r}, subjects: [$me]}}
      - {get: $maps, as: user, status: 403}
  - name: resourceNames
    steps:
      - *map
      - post: $rbac/roles
        body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [a, c], verbs: ["*"]}]}
      - *bind
      - {get: $maps/a, as: user}
      - {get: $maps/b, as: user, status: 403}
      - {get: $maps, as: user, status: 403}
      - {get: "$maps?fieldSelector=metadata.name%3Da", as: user}
      - {get: "$maps?fieldSelector=metadata.name%3Db", as: user, status: 403}
      - {watch: "$maps?watch=true&fieldSelector=metadata.name%3Da", as: user, events: 1}
      - {post: $maps, body: {metadata: {name: c}}, as: user, status: 403}
      - {delete: "$maps?fieldSelector=metadata.name%3Da", as: user, status: 403}
  - name: a star among resourceNames is only a name
    steps:
      - post: $rbac/roles
        body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [configmaps], resourceNames: ["*"], verbs: [get]}]}
      - *bind
      - {get: $maps/a, as: user, status: 403}
  - name: a resource does not give its subresources
    steps:
      - {post: $rbac/roles, body: {metadata: {name: r}, rules: [{apiGroups: [apps], resources: [deployments, "deployments/*"], verbs: [get]}]}}
      - *bind
      - {get: $apps/deployments/a, as: user, status: 404}
      - {get: $apps/deployments/a/status, as: user, status: 403}
  - name: one subresource of every resource
    steps:
      - {post: $rbac/roles, body: {metadata: {name: r}, rules: [{apiGroups: ["*"], resources: ["*/status"], verbs: [get]}]}}
      - *bind
      - {get: $apps/deployments/a/status, as: user, status: 404}
      - {get: $apps/deployments/a/scale, as: user, status: 403}
      - {get: $apps/deployments/a, as: user, status: 403}
  - name: non-resource URLs
    steps:
      - post: $all/clusterroles
        body: {metadata: {name: $ns}, rules: [{nonResourceURLs: [/exact, "/under/*"], verbs: [get]}]}
      - {post: $rbac/rolebindings, body: {metadata: {name: b}, roleRef: {kind: ClusterRole, name: $ns}, subjects: [$me]}}
      - {get: /exact, as: user, status: 403}
      - *bind-everywhere
      - {get: /under/a/b, as: user, status: 404, mask: [body, type]}
      - {get: /exact/more, as: user, status: 403}
      - {get: /under, as: user, status: 403}
      - {delete: /exact, as: user, status: 403}
  - name: a PUT that creates needs the create verb
    steps:
      - post: $rbac/roles
        body: {metadata: {name: r}, rules: [{apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [update]}]}
      - *bind
      - {put: $rbac/roles/new, body: {metadata: {name: new}}, as: user, status: 403}
  - name: an apply that creates needs the create verb
    steps:
      - {post: $rbac/roles, body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [configmaps], verbs: [patch]}]}}
      - *bind
      - &apply
        patch: $maps/a?fieldManager=m
        type: apply
        body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}
        as: user
        status: 403
      - *map
      - {<<: *apply, status: 200}
