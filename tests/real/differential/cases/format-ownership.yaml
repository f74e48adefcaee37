define:
  maps: $core/configmaps
  by_a: $core/configmaps/m?fieldManager=a
  by_b: $core/configmaps/m?fieldManager=b
  by_c: $core/configmaps/m?fieldManager=c
  kubectl: $core/configmaps/m?fieldManager=kubectl
  map: &map {apiVersion: v1, kind: ConfigMap, metadata: {name: m}}
  account: &account {apiVersion: v1, kind: ServiceAccount, metadata: {name: s}}
  binding: &binding
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: b}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
  client_side:
    metadata:
      name: m
      annotations:
        kubectl.kubernetes.io/last-applied-configuration:
          '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"m"},"data":{"a":"1","b":"2"}}'
    data: {a: "1", b: edited}
  # With every default spelled out, so that only the merging is compared.
  container: &container
    image: web
    imagePullPolicy: Always
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  deployment:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d}
    spec:
      replicas: 1
      revisionHistoryLimit: 10
      progressDeadlineSeconds: 600
      strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}
      selector: {matchLabels: {app: d}}
      template:
        metadata: {labels: {app: d}}
        spec:
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
          volumes: [{name: v, emptyDir: {}}]
          containers:
            - <<: *container
              name: web
              args: [a, b]
              env: [{name: A, value: a}, {name: B, value: b}, {name: C, value: c}]
              ports: [{containerPort: 80, protocol: TCP}]
            - {<<: *container, name: side}
# Entries are ordered by their time in seconds and then by name, so managers write in name order.
cases:
  - name: a create owns what it sets
    steps:
      - post: $maps?fieldManager=a
        body:
          metadata:
            name: m
            labels: {a: b}
            finalizers: [t/a]
            ownerReferences: [{apiVersion: v1, kind: Secret, name: s, uid: u}]
          data: {k: v}
  - name: a create owns its defaults
    steps:
      - {post: $core/secrets, body: {metadata: {name: s}, stringData: {k: v}}}
      - {post: /api/v1/namespaces, body: {metadata: {name: $ns-more}}}
  - name: an update takes the fields it changes
    steps:
      - &created {post: "$maps?fieldManager=a", body: {metadata: {name: m}, data: {a: "1", b: "2"}}}
      - {put: $by_b, body: {metadata: {name: m}, data: {a: "1", b: "3", c: "4"}}}
      - {patch: $by_c, body: {data: {b: null, c: null}}}
      - {patch: $by_c, body: {data: null}}
  - name: an object with no owners stays without
    steps:
      - {post: $maps, body: {metadata: {name: m}}}
      - {patch: $by_a, body: {data: {a: "1"}}}
  - name: a first apply finds an owner for what was there
    steps:
      - {post: $maps, body: {metadata: {name: m}}}
      - {patch: $by_a, body: {data: {a: "1"}}}
      - {patch: $by_b, type: apply, body: {<<: *map, data: {a: "2"}}, status: 409}
      - {patch: $by_b, type: apply, body: {<<: *map, data: {b: "2"}}}
  - name: one empty entry clears the owners
    steps:
      - *created
      - {patch: $by_b, body: {metadata: {managedFields: [{}]}}}
  - name: an empty list of owners
    steps:
      - *created
      - {patch: $by_b, body: {metadata: {managedFields: []}}}
  - name: owners can be rewritten
    steps:
      - *created
      - patch: $by_b
        type: json-patch
        body:
          - {op: replace, path: /metadata/managedFields/0/operation, value: Apply}
          - {op: replace, path: /metadata/managedFields/0/manager, value: c}
      - {patch: $by_c, type: apply, body: {<<: *map, data: {a: "1"}}}
  - name: unusable owners are passed over
    steps:
      - *created
      - {patch: $by_b, body: {metadata: {managedFields: [{manager: x, operation: Other}]}}}
  - name: the oldest updaters are merged
    steps:
      - *created
      - {patch: "$maps/m?fieldManager=b", body: {data: {kb: v}}}
      - {patch: "$maps/m?fieldManager=c", body: {data: {kc: v}}}
      - {patch: "$maps/m?fieldManager=d", body: {data: {kd: v}}}
      - {patch: "$maps/m?fieldManager=e", body: {data: {ke: v}}}
      - {patch: "$maps/m?fieldManager=f", body: {data: {kf: v}}}
      - {patch: "$maps/m?fieldManager=g", body: {data: {kg: v}}}
      - {patch: "$maps/m?fieldManager=h", body: {data: {kh: v}}}
      - {patch: "$maps/m?fieldManager=i", body: {data: {ki: v}}}
      - {patch: "$maps/m?fieldManager=j", body: {data: {kj: v}}}
      - {patch: "$maps/m?fieldManager=k", body: {data: {kk: v}}}
      - {patch: "$maps/m?fieldManager=l", body: {data: {kl: v}}}
  - name: apply creates, and again changes nothing
    steps:
      - &applied {patch: $by_a, type: apply, body: {<<: *map, data: {a: "1", b: "2"}}}
      - *applied
  - name: apply takes YAML
    steps:
      - {patch: $by_a, type: apply, raw: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: m\ndata:\n  k: v\n"}
  - name: apply removes what is left out
    steps:
      - *applied
      - {patch: $by_a, type: apply, body: {<<: *map, data: {b: "2"}}}
      - {patch: $by_a, type: apply, body: $map}
  - name: equal values are shared
    steps:
      - *applied
      - {patch: $by_b, type: apply, body: {<<: *map, data: {a: "1"}}}
      - {patch: $by_a, type: apply, body: {<<: *map, data: {a: "3"}}, status: 409}
      - {patch: $by_a, type: apply, body: $map}
      - {patch: $by_b, type: apply, body: $map}
  - name: one conflict, then force
    steps:
      - *applied
      - {patch: $by_b, type: apply, body: {<<: *map, data: {a: "2"}}, status: 409}
      - {patch: "$by_b&force=true", type: apply, body: {<<: *map, data: {a: "2"}}}
  - name: several conflicts with an updater
    steps:
      - {post: "$maps?fieldManager=a", body: {metadata: {name: m, labels: {l: a}}, data: {b: "1", a: "1"}, immutable: false}}
      - patch: $by_b
        type: apply
        body: {<<: *map, metadata: {name: m, labels: {l: b}}, data: {a: "2", b: "2"}, immutable: true}
        status: 409
  - name: conflicts with several managers
    steps:
      - *applied
      - {patch: $by_b, body: {data: {c: "3"}}}
      - patch: $by_c
        type: apply
        body: {<<: *map, data: {a: x, b: x, c: x}}
        status: 409
        sort: body.details.causes
  - name: an applier conflicts with its own updates
    steps:
      - *created
      - {patch: $by_a, type: apply, body: {<<: *map, data: {a: "2"}}, status: 409}
  - name: what an updater changed is not removed
    steps:
      - *applied
      - {patch: $by_b, body: {data: {a: changed}}}
      - {patch: $by_a, type: apply, body: $map}
  - name: apply of empty and null values
    steps:
      - patch: $by_a
        type: apply
        body: {<<: *map, metadata: {name: m, creationTimestamp: null, labels: {}, annotations: null, finalizers: []}, data: {k: null}}
  - name: appliers share a set
    steps:
      - {patch: $by_a, type: apply, body: {<<: *map, metadata: {name: m, finalizers: [t/a, t/b]}}}
      - {patch: $by_b, type: apply, body: {<<: *map, metadata: {name: m, finalizers: [t/c, t/b, t/d]}}}
      - {patch: $by_a, type: apply, body: $map}
  - name: appliers share a keyed list
    steps:
      - {patch: "$core/serviceaccounts/s?fieldManager=a", type: apply, body: {<<: *account, secrets: [{name: a}, {name: b}, {name: c}, {name: d}]}}
      - {patch: "$core/serviceaccounts/s?fieldManager=b", type: apply, body: {<<: *account, secrets: [{name: d}, {name: x}, {name: b}]}}
      - {patch: "$core/serviceaccounts/s?fieldManager=b", type: apply, body: {<<: *account, secrets: [{name: a, namespace: other}]}, status: 409}
      - {patch: "$core/serviceaccounts/s?fieldManager=b", type: apply, body: {<<: *account, secrets: [{name: y}, {name: c}]}}
  - name: subjects are one field
    steps:
      - {patch: "$rbac/rolebindings/b?fieldManager=a", type: apply, body: {<<: *binding, subjects: [{kind: ServiceAccount, name: a}]}}
      - {patch: "$rbac/rolebindings/b?fieldManager=b", type: apply, body: {<<: *binding, subjects: [{kind: ServiceAccount, name: b}]}, status: 409}
      - {patch: "$rbac/rolebindings/b?fieldManager=a", type: apply, body: $binding}
  - name: an applier does not own defaults
    steps:
      - &secret {patch: "$core/secrets/s?fieldManager=a", type: apply, body: {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: v}}}
      - *secret
  - name: apply needs the type
    steps:
      - {patch: $by_a, type: apply, body: {metadata: {name: m}}, status: 400}
      - {patch: $by_a, type: apply, body: {<<: *map, kind: Secret}, status: 400}
      - {patch: $by_a, type: apply, body: {<<: *map, apiVersion: apps/v1}, status: 400}
      - {patch: $by_a, type: apply, body: [], status: 400}
      - {patch: $by_a, type: apply, body: {<<: *map, metadata: {name: m, managedFields: []}}, status: 400}
  - name: apply checks fields
    steps:
      - {patch: $by_a, type: apply, body: {<<: *map, extra: 1}, status: 500}
      - {patch: $by_a, type: apply, body: {<<: *map, data: {a: 1}}, status: 500}
      - {patch: $by_a, type: apply, body: {<<: *map, data: []}, status: 500}
      - {patch: $by_a, type: apply, body: {<<: *map, immutable: "no"}, status: 500}
      - {patch: $by_a, type: apply, body: {<<: *map, binaryData: {a: "!"}}, status: 500}
      - {patch: $by_a, type: apply, body: {<<: *map, metadata: {name: m, generation: one}}, status: 500}
  - name: apply checks list keys
    steps:
      - {patch: $by_a, type: apply, body: {<<: *map, metadata: {name: m, finalizers: [t/a, t/a]}}, status: 500}
      - {patch: "$core/serviceaccounts/s?fieldManager=a", type: apply, body: {<<: *account, secrets: [{name: a}, {name: a}]}, status: 500}
      - {patch: "$core/serviceaccounts/s?fieldManager=a", type: apply, body: {<<: *account, secrets: [{namespace: a}]}, status: 500}
  - name: kubectl takes over from client-side apply
    steps:
      - &client_side {post: "$maps?fieldManager=kubectl-client-side-apply", body: $client_side}
      - {patch: $kubectl, type: apply, body: {<<: *map, data: {a: "<2>"}}}
  - name: kubectl does not take over what was edited since
    steps:
      - *client_side
      - {patch: $kubectl, type: apply, body: {<<: *map, data: {a: "2", b: "3"}}, status: 409}
      - {patch: $by_a, type: apply, body: {<<: *map, data: {a: "2"}}, status: 409}
  - name: a created workload
    steps:
      - {post: $apps/deployments, body: $deployment}
  - name: an applied workload
    steps:
      - &workload {patch: "$apps/deployments/d?fieldManager=a", type: apply, body: $deployment}
      - *workload
  - name: appliers share containers
    steps:
      - *workload
      - patch: $apps/deployments/d?fieldManager=b
        type: apply
        body: &sidecar
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: d}
          spec:
            template:
              spec:
                containers:
                  - {name: web, env: [{name: D, value: d}, {name: B, value: b}]}
                  - {<<: *container, name: more}
      - {patch: "$apps/deployments/d?fieldManager=b", type: apply, body: {<<: *sidecar, spec: {}}}
  - name: conflicts inside containers
    steps:
      - *workload
      - patch: $apps/deployments/d?fieldManager=b
        type: apply
        body:
          <<: *sidecar
          spec:
            replicas: 2
            selector: {matchLabels: {more: x}}
            template: {spec: {containers: [{name: web, image: other, args: [a], env: [{name: A, value: x}]}]}}
        status: 409
  - name: the status has its own managers
    steps:
      - *workload
      - {patch: "$apps/deployments/d/status?fieldManager=b", body: {spec: {replicas: 9}, status: {replicas: 1}}}
      - {patch: "$apps/deployments/d/status?fieldManager=c", type: apply, body: {<<: *sidecar, spec: {}, status: {replicas: 2}}, status: 409}
      - {patch: "$apps/deployments/d?fieldManager=c", type: apply, body: {<<: *sidecar, spec: {paused: true}, status: {replicas: 2}}}
