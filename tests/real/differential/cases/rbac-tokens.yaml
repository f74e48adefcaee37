# The real server remembers a good token for ten seconds, so none is used before it is revoked.
define:
  request: $core/serviceaccounts/robot/token
  reviews: /apis/authentication.k8s.io/v1/tokenreviews
  whoami: /apis/authentication.k8s.io/v1/selfsubjectreviews
  steps:
    - &account {post: $core/serviceaccounts, body: {metadata: {name: robot}}}
    - &secret {post: $core/secrets, body: {metadata: {name: s}}}
    - &issue {post: $request, body: {}, capture: {token: body.status.token}, mask: body.status.token}
    - &review {post: $reviews, body: {spec: {token: $token}}, mask: body.spec.token}
    - &bound {spec: {boundObjectRef: {apiVersion: v1, kind: Secret, name: s}}}
cases:
  - name: a token stands for its account
    steps:
      - *account
      - *issue
      - {post: $whoami, body: {}, token: $token}
      - {get: $core/secrets, token: $token, status: 403}
  - name: a token has its account's grants
    steps:
      - *account
      - *issue
      - {post: $rbac/roles, body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [secrets], verbs: [list]}]}}
      - post: $rbac/rolebindings
        body: {metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: Group, name: "system:serviceaccounts:$ns"}]}
      - {get: $core/secrets, token: $token}
  - name: no such account
    steps:
      - {post: $request, body: {}, status: 404}
      - {post: $request, body: {spec: {expirationSeconds: 1}}, status: 404}
  - name: a request needs permission
    steps:
      - *account
      - {post: $request, body: {}, as: user, status: 403}
  - name: only POST
    steps:
      - *account
      - {get: $request, status: 405}
  - name: limits of the lifetime
    steps:
      - *account
      - {post: $request, body: {spec: {expirationSeconds: 599}}, status: 422}
      - {post: $request, body: {spec: {expirationSeconds: 0}}, status: 422}
      - {post: $request, body: {spec: {expirationSeconds: 4294967297}}, status: 422}
      - {<<: *issue, body: {spec: {expirationSeconds: 600}}}
  - name: metadata must fit the account
    steps:
      - *account
      - {post: $request, body: {metadata: {name: other}}, status: 422}
      - {post: $request, body: {metadata: {namespace: other}}, status: 400}
      - {<<: *issue, body: {metadata: {name: robot, namespace: $ns}}}
  - name: a request of another kind
    steps:
      - *account
      - {post: $request, body: {apiVersion: v1, kind: ServiceAccount}, status: 400}
  - name: a token for another audience
    steps:
      - *account
      - {<<: *issue, body: {spec: {audiences: [vault, other]}}}
      - {post: $whoami, body: {}, token: $token, status: 401}
      - *review
      - {<<: *review, body: {spec: {token: $token, audiences: [unrelated, vault]}}}
  - name: deleting the account revokes
    steps:
      - *account
      - *issue
      - {delete: $core/serviceaccounts/robot}
      - {post: $whoami, body: {}, token: $token, until: {status: 401}}
      - *review
  - name: a namesake of the account does not inherit its tokens
    steps:
      - *account
      - *issue
      - {delete: $core/serviceaccounts/robot}
      - *account
      - {post: $whoami, body: {}, token: $token, until: {status: 401}}
      - *review
  - name: bound to a Secret
    steps:
      - *account
      - {post: $request, body: *bound, status: 404}
      - *secret
      - {<<: *issue, body: *bound}
      - *review
  - name: deleting the bound Secret revokes
    steps:
      - *account
      - *secret
      - {<<: *issue, body: *bound}
      - {delete: $core/secrets/s}
      - {post: $whoami, body: {}, token: $token, until: {status: 401}}
      - *review
  - name: bound to the wrong thing
    steps:
      - *account
      - *secret
      - {post: $request, body: {spec: {boundObjectRef: {apiVersion: v1, kind: ConfigMap, name: s}}}, status: 400}
      - {post: $request, body: {spec: {boundObjectRef: {apiVersion: apps/v1, kind: Secret, name: s}}}, status: 400}
      - {post: $request, body: {spec: {boundObjectRef: {apiVersion: v1, kind: Secret, name: s, uid: old}}}, status: 409}
  - name: bound to a Pod
    steps:
      - *account
      - {post: $core/serviceaccounts, body: {metadata: {name: other}}}
      - post: $core/pods
        body: {metadata: {name: p}, spec: {serviceAccountName: robot, containers: [{name: c, image: i}]}}
        mask: body
      - {<<: *issue, body: &to-pod {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: p}}}}
      - *review
      - {post: $core/serviceaccounts/other/token, body: *to-pod, status: 400}
  - name: reviewing an account's token
    steps:
      - *account
      - *issue
      - *review
      - {<<: *review, body: {spec: {token: $token, audiences: [vault]}}}
  - name: reviewing a user's token
    steps:
      - {post: $reviews, body: {spec: {token: $user-token}}}
      - {post: $reviews, body: {spec: {token: $user-token, audiences: [vault]}}}
  - name: reviewing a wrong token
    steps:
      - {post: $reviews, body: {spec: {token: wrong}}}
      - {post: $reviews, body: {spec: {}}, status: 400}
  - name: reviewing needs system:auth-delegator
    steps:
      - {post: $reviews, body: {spec: {token: wrong}}, as: user, status: 403}
      - post: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
        body: {metadata: {name: $ns}, roleRef: {kind: ClusterRole, name: "system:auth-delegator"}, subjects: [{kind: User, name: $user}]}
      - {post: $reviews, body: {spec: {token: wrong}}, as: user}
