define:
  reviews: /apis/authorization.k8s.io/v1/subjectaccessreviews
  self: /apis/authorization.k8s.io/v1/selfsubjectaccessreviews
  rules: /apis/authorization.k8s.io/v1/selfsubjectrulesreviews
  local: /apis/authorization.k8s.io/v1/namespaces/$ns/localsubjectaccessreviews
  whoami: /apis/authentication.k8s.io/v1/selfsubjectreviews
  pods: {namespace: $ns, verb: get, resource: pods}
  health: {verb: get, path: /metrics}
  steps:
    - &role
      post: $rbac/roles
      body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
    - &bind
      post: $rbac/rolebindings
      body:
        metadata: {name: b}
        roleRef: {kind: Role, name: r}
        subjects: [{kind: User, name: $user}, {kind: Group, name: $group}, {kind: ServiceAccount, name: robot}]
    - &in-any-order [body.status.resourceRules, body.status.nonResourceRules]
cases:
  - name: denied
    steps:
      - {post: $reviews, body: {spec: {user: $user, resourceAttributes: $pods}}}
  - name: the reason names the first subject that applies
    steps:
      - *role
      - *bind
      - {post: $reviews, body: {spec: {user: $user, groups: [$group], resourceAttributes: $pods}}}
      - {post: $reviews, body: {spec: {groups: [$group], resourceAttributes: $pods}}}
      - {post: $reviews, body: {spec: {user: "system:serviceaccount:$ns:robot", resourceAttributes: $pods}}}
      - {post: $reviews, body: {spec: {user: "system:serviceaccount:default:robot", resourceAttributes: $pods}}}
  - name: masters need no reason
    steps:
      - {post: $reviews, body: {spec: {groups: ["system:masters"], nonResourceAttributes: $health}}}
  - name: no groups are implied
    steps:
      - {post: $reviews, body: {spec: {user: $user, nonResourceAttributes: {verb: get, path: /api}}}}
      - {post: $reviews, body: {spec: {groups: ["system:authenticated"], nonResourceAttributes: {verb: get, path: /api}}}}
  - name: a missing role is the reason
    steps:
      - *bind
      - {post: $reviews, body: {spec: {user: $user, groups: [$group], resourceAttributes: $pods}}}
  - name: the rest of the spec is echoed, and the status is not
    steps:
      - post: $reviews
        body:
          spec: {user: $user, uid: "1", extra: {a: [b]}, resourceAttributes: {verb: get, version: v1, name: n}}
          status: {allowed: true, reason: mine}
  - name: empty attributes
    steps:
      - {post: $reviews, body: {spec: {user: $user, resourceAttributes: {}}}}
      - {post: $reviews, body: {spec: {user: $user, nonResourceAttributes: {}}}}
  - name: an empty review
    steps:
      - {post: $reviews, body: {}, status: 422}
      - {post: $self, body: {}, status: 422}
  - name: both kinds of attributes
    steps:
      - {post: $reviews, body: {spec: {user: $user, resourceAttributes: $pods, nonResourceAttributes: $health}}, status: 422}
      - {post: $self, body: {spec: {resourceAttributes: $pods, nonResourceAttributes: $health}}, status: 422}
  - name: metadata must be empty
    steps:
      - {post: $reviews, body: {metadata: {name: a}, spec: {user: $user, resourceAttributes: $pods}}, status: 422}
      - {post: $local, body: {metadata: {name: a}, spec: {user: $user, resourceAttributes: $pods}}, status: 422}
  - name: a namespace in the metadata is dropped
    steps:
      - {post: $reviews, body: {metadata: {namespace: a}, spec: {user: $user, resourceAttributes: $pods}}}
  - name: selectors
    steps:
      - {post: $self, body: {spec: {resourceAttributes: {verb: list, labelSelector: {rawSelector: a=b}}}}}
      - {post: $self, body: {spec: {resourceAttributes: {verb: list, fieldSelector: {}}}}, status: 422}
      - post: $self
        body: {spec: {resourceAttributes: {labelSelector: {rawSelector: a, requirements: [{key: a, operator: Exists}]}}}}
        status: 422
  - name: reviews can only be created
    steps:
      - {get: $reviews, status: 405}
      - {get: $reviews/a, status: 404}
      - {delete: $self, status: 405}
  - name: a review as a dry run
    steps:
      - {post: "$self?dryRun=All", body: {spec: {resourceAttributes: $pods}}}
  - name: users may only review themselves
    steps:
      - {post: $reviews, body: {spec: {user: $user, resourceAttributes: $pods}}, as: user, status: 403}
      - {post: $local, body: {spec: {user: $user, resourceAttributes: $pods}}, as: user, status: 403}
      - {post: $self, body: {spec: {resourceAttributes: $pods}}, as: anonymous, status: 403}
  - name: a self review
    steps:
      - {post: $self, body: {spec: {resourceAttributes: $pods}}, as: user}
      - *role
      - *bind
      - {post: $self, body: {spec: {resourceAttributes: $pods}}, as: user}
      - {post: $self, body: {spec: {nonResourceAttributes: {verb: get, path: /apis/apps}}}, as: user}
  - name: a local review
    steps:
      - *role
      - *bind
      - {post: $local, body: {spec: {user: $user, resourceAttributes: $pods}}}
  - name: a local review keeps to its namespace
    steps:
      - {post: $local, body: {spec: {user: $user, resourceAttributes: {verb: get}}}, status: 422}
      - {post: $local, body: {spec: {user: $user, nonResourceAttributes: $health}}, status: 422}
      - {post: $local, body: {metadata: {namespace: other}, spec: {user: $user, resourceAttributes: $pods}}, status: 400}
  - name: a local review in a missing namespace
    steps:
      - post: /apis/authorization.k8s.io/v1/namespaces/$ns-none/localsubjectaccessreviews
        body: {spec: {user: $user, resourceAttributes: {namespace: $ns-none}}}
  - name: the rules of a new user
    steps:
      - {post: $rules, body: {spec: {namespace: $ns}}, as: user, sort: *in-any-order}
  - name: the rules of the admin
    steps:
      - {post: $rules, body: {spec: {namespace: $ns}}, sort: *in-any-order}
  - name: rules come once for each binding
    steps:
      - *role
      - *bind
      - {post: $rules, body: {spec: {namespace: $ns}}, as: user, sort: *in-any-order}
      - {post: $rbac/rolebindings, body: {metadata: {name: c}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: $user}]}}
      - {post: $rules, body: {spec: {namespace: $ns}}, as: user, sort: *in-any-order}
  - name: rules with a missing role
    steps:
      - *bind
      - {post: $rules, body: {spec: {namespace: $ns}}, as: user, sort: *in-any-order}
  - name: rules need a namespace
    steps:
      - {post: $rules, body: {spec: {}}, as: user, status: 400}
  - name: who am I
    steps:
      - {post: $whoami, body: {}}
      - {post: $whoami, body: {metadata: {name: a}}, as: user}
      - {post: $whoami, body: {}, as: anonymous, status: 403}
