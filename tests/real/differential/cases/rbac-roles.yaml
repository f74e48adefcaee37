define:
  roles: $rbac/roles
  reader: {apiGroups: [""], resources: [pods], verbs: [get]}
cases:
  - name: create and read back
    steps:
      - {post: $roles, body: {metadata: {name: r}, rules: [$reader]}}
      - {get: $roles/r}
      - {get: $roles, as: user, status: 403}
      - watch: $roles?watch=true
        during: [{delete: $roles/r}]
        events: 2
