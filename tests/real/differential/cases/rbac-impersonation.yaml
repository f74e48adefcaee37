define:
  whoami: /apis/authentication.k8s.io/v1/selfsubjectreviews
  robot: "system:serviceaccount:$ns:robot"
  everything:
    Impersonate-User: ann
    Impersonate-Group: [a, b]
    Impersonate-Extra-Scopes: [read, write]
    Impersonate-Uid: "7"
  steps:
    - &whoami {post: $whoami, body: {}}
    - &bind
      post: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
      body: {metadata: {name: $ns}, roleRef: {kind: ClusterRole, name: $ns}, subjects: [{kind: User, name: $user}]}
  role: /apis/rbac.authorization.k8s.io/v1/clusterroles/$ns
  users: {apiGroups: [""], resources: [users], resourceNames: [ann], verbs: [impersonate]}
  groups: {apiGroups: [""], resources: [groups], verbs: [impersonate]}
  scopes: {apiGroups: [authentication.k8s.io], resources: [userextras/scopes], verbs: [impersonate]}
  uids: {apiGroups: [authentication.k8s.io], resources: [uids], verbs: [impersonate]}
cases:
  - name: a user
    steps:
      - {<<: *whoami, headers: {Impersonate-User: ann}}
      - {get: $core/secrets, headers: {Impersonate-User: ann}, status: 403}
  - name: every attribute
    steps:
      - {<<: *whoami, headers: $everything}
  - name: an escaped key of an extra
    steps:
      - {<<: *whoami, headers: {Impersonate-User: ann, Impersonate-Extra-Example.com%2FTeam: a, Impersonate-Extra-Bad%zz: b}}
  - name: a ServiceAccount gets its groups unless others are given
    steps:
      - {<<: *whoami, headers: {Impersonate-User: $robot}}
      - {<<: *whoami, headers: {Impersonate-User: $robot, Impersonate-Group: a}}
  - name: a name that only looks like a ServiceAccount
    steps:
      - {<<: *whoami, headers: {Impersonate-User: "system:serviceaccount:a"}}
      - {<<: *whoami, headers: {Impersonate-User: "system:serviceaccount:a:b:c"}}
      - {<<: *whoami, headers: {Impersonate-User: "system:serviceaccount:A:b"}}
  - name: the anonymous user
    steps:
      - {<<: *whoami, headers: {Impersonate-User: "system:anonymous"}, status: 403}
      - {<<: *whoami, headers: {Impersonate-User: "system:anonymous", Impersonate-Group: "system:authenticated"}}
  - name: the unauthenticated group
    steps:
      - {<<: *whoami, headers: {Impersonate-User: ann, Impersonate-Group: "system:unauthenticated"}, status: 403}
  - name: the masters group
    steps:
      - {get: $core/secrets, headers: {Impersonate-User: ann, Impersonate-Group: "system:masters"}}
  - name: an empty user is nobody
    steps:
      - {<<: *whoami, headers: {Impersonate-User: ""}}
  - name: attributes without a user
    steps:
      - {<<: *whoami, headers: {Impersonate-Group: [a, b]}, status: 500}
      - {<<: *whoami, headers: {Impersonate-Uid: "7", Impersonate-Extra-K: v}, status: 500}
  - name: each attribute needs its own permission
    steps:
      - &try {<<: *whoami, headers: $everything, as: user, status: 403}
      - *bind
      - {put: $role, body: {metadata: {name: $ns}, rules: [$users]}}
      - *try
      - {put: $role, body: {metadata: {name: $ns}, rules: [$users, $groups]}}
      - *try
      - {put: $role, body: {metadata: {name: $ns}, rules: [$users, $groups, $scopes]}}
      - *try
      - {put: $role, body: {metadata: {name: $ns}, rules: [$users, $groups, $scopes, $uids]}}
      - {<<: *try, status: 201}
      - {<<: *try, headers: {Impersonate-User: bea}}
  - name: a ServiceAccount is impersonated in its namespace
    steps:
      - {<<: *whoami, headers: {Impersonate-User: $robot}, as: user, status: 403}
      - {post: $rbac/roles, body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [serviceaccounts, users], verbs: [impersonate]}]}}
      - {post: $rbac/rolebindings, body: {metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: $user}]}}
      - {<<: *whoami, headers: {Impersonate-User: $robot}, as: user}
      - {<<: *whoami, headers: {Impersonate-User: "system:serviceaccount:default:robot"}, as: user, status: 403}
      - {<<: *whoami, headers: {Impersonate-User: ann}, as: user, status: 403}
  - name: not with a wrong token or none
    steps:
      - {<<: *whoami, headers: {Impersonate-User: ann}, token: wrong, status: 401}
      - {<<: *whoami, headers: {Impersonate-User: ann}, as: anonymous, status: 403}
  - name: escalation is checked against the impersonated user
    steps:
      - post: $rbac/roles
        body: {metadata: {name: r}, rules: [{apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [create]}]}
      - {post: $rbac/rolebindings, body: {metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: ann}]}}
      - {post: $rbac/roles, body: {metadata: {name: x}, rules: [$groups]}, headers: {Impersonate-User: ann}, status: 403}
