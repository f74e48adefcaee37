controllers: true
define:
  roles: /apis/rbac.authorization.k8s.io/v1/clusterroles
  bindings: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
  steps:
    - &default
      differs: {at: body.metadata.managedFields, why: The default roles and bindings have no `managedFields`}
cases:
  - name: admin, edit and view
    steps:
      - {<<: *default, get: $roles/admin, until: {body.rules.26.resources.1: roles}}
      - {<<: *default, get: $roles/edit}
      - {<<: *default, get: $roles/view}
  - name: the parts of admin, edit and view
    steps:
      - {<<: *default, get: "$roles/system:aggregate-to-admin"}
      - {<<: *default, get: "$roles/system:aggregate-to-edit"}
      - {<<: *default, get: "$roles/system:aggregate-to-view"}
  - name: the other roles
    steps:
      - {<<: *default, get: $roles/cluster-admin}
      - {<<: *default, get: "$roles/system:discovery"}
      - {<<: *default, get: "$roles/system:basic-user"}
      - {<<: *default, get: "$roles/system:public-info-viewer"}
      - {<<: *default, get: "$roles/system:auth-delegator"}
      - {<<: *default, get: "$roles/system:monitoring"}
      - {<<: *default, get: "$roles/system:service-account-issuer-discovery"}
      - <<: *default
        get: /apis/rbac.authorization.k8s.io/v1/namespaces/kube-system/roles/extension-apiserver-authentication-reader
  - name: the bindings
    steps:
      - {<<: *default, get: $bindings/cluster-admin}
      - {<<: *default, get: "$bindings/system:discovery"}
      - {<<: *default, get: "$bindings/system:basic-user"}
      - {<<: *default, get: "$bindings/system:public-info-viewer"}
      - {<<: *default, get: "$bindings/system:monitoring"}
      - {<<: *default, get: "$bindings/system:service-account-issuer-discovery"}
  - name: the roles of the control plane
    steps:
      - get: "$roles/system:kube-scheduler"
        differs: {at: [status, body], why: The control plane's own roles and bindings are left out}
  - name: view does not read Secrets
    steps:
      - post: $rbac/rolebindings
        body: {metadata: {name: b}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: User, name: $user}]}
      - {get: $apps/deployments, as: user, until: {status: 200}}
      - {get: $core/secrets, as: user, status: 403}
  - name: a namespace's admin may hand out edit, and no more
    steps:
      - post: $rbac/rolebindings
        body: {metadata: {name: b}, roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: User, name: $user}]}
      - post: $rbac/rolebindings
        body: {metadata: {name: c}, roleRef: {kind: ClusterRole, name: edit}}
        as: user
        until: {status: 201}
      - {post: $rbac/rolebindings, body: {metadata: {name: d}, roleRef: {kind: ClusterRole, name: cluster-admin}}, as: user, status: 403}
