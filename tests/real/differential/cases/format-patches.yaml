define:
  maps: $core/configmaps
  map: $core/configmaps/a
  start:
    metadata: {name: a, labels: {x/y: "1", z: "2"}, finalizers: [t/a, t/b, t/c]}
    data: {a: "1", b: "2"}
  accounts: $core/serviceaccounts
  account: {metadata: {name: a}, secrets: [{name: a}, {name: b}, {name: c}]}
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
cases:
  - name: JSON Patch adds, replaces and removes
    steps:
      - &map {post: $maps, body: $start}
      - patch: $map
        type: json-patch
        body:
          - {op: add, path: /data/c, value: "3"}
          - {op: replace, path: /metadata/labels/x~1y, value: new}
          - {op: remove, path: /data/a}
  - name: JSON Patch moves and copies
    steps:
      - *map
      - patch: $map
        type: json-patch
        body:
          - {op: copy, from: /data, path: /metadata/annotations}
          - {op: move, from: /data/a, path: /data/z}
          - {op: move, from: /metadata/finalizers/0, path: /metadata/finalizers/2}
  - name: JSON Patch on lists
    steps:
      - *map
      - {patch: $map, type: json-patch, body: [{op: add, path: /metadata/finalizers/-, value: t/d}]}
      - {patch: $map, type: json-patch, body: [{op: add, path: /metadata/finalizers/1, value: t/e}]}
      - {patch: $map, type: json-patch, body: [{op: remove, path: /metadata/finalizers/-1}]}
      - {patch: $map, type: json-patch, body: [{op: add, path: /metadata/finalizers/-2, value: t/f}]}
      - {patch: $map, type: json-patch, body: [{op: remove, path: /metadata/finalizers/5}], status: 422}
      - {patch: $map, type: json-patch, body: [{op: add, path: /metadata/finalizers/9, value: t/g}], status: 422}
  - name: JSON Patch tests
    steps:
      - *map
      - {patch: $map, type: json-patch, body: [{op: test, path: /data, value: {b: "2", a: "1"}}]}
      - {patch: $map, type: json-patch, body: [{op: test, path: /data/none, value: null}]}
      - patch: $map
        type: json-patch
        body: [{op: remove, path: /data/a}, {op: test, path: /data/b, value: "3"}]
        status: 422
      - {get: $map}
  - name: JSON Patch with missing parts
    steps:
      - *map
      - {patch: $map, type: json-patch, body: [{op: replace, path: /data/new, value: "1"}]}
      - {patch: $map, type: json-patch, body: [{op: remove, path: /data/none}], status: 422}
      - {patch: $map, type: json-patch, body: [{op: add, path: /binaryData/a, value: ""}], status: 422}
      - {patch: $map, type: json-patch, body: [{op: move, from: /none, path: /data/c}], status: 422}
      - {patch: $map, type: json-patch, body: [{op: swap, path: /data/a}], status: 422}
      - {patch: $map, type: json-patch, body: [{}], status: 422}
      - {patch: $map, type: json-patch, body: []}
  - name: malformed patches
    steps:
      - *map
      - {patch: $map, type: json-patch, raw: "[", status: 400}
      - {patch: $map, type: json-patch, body: {}, status: 400}
      - {patch: $map, type: json-patch, body: [3], status: 400}
      - {patch: $map, raw: "{", status: 400}
      - {patch: $map, body: [], status: 400}
      - {patch: $map, raw: "null", status: 400}
      - {patch: $map, type: strategic, raw: "{", status: 400}
      - {patch: $map, type: strategic, body: [], status: 400}
      - {patch: $map, type: strategic, raw: "null"}
  - name: merge patch
    steps:
      - *map
      - {patch: $map, body: {data: {a: null, c: "3"}, metadata: {annotations: {a: b, c: null}}}}
      - {patch: $map, body: {metadata: {finalizers: [t/z], labels: null}}}
      - {patch: $map, body: {data: {b: null, c: null}}}
  - name: a merge patch that changes nothing keeps the version
    steps:
      - *map
      - {patch: $map, body: {data: {a: "1", none: null}}}
  - name: a merge patch with a wrong type
    steps:
      - *map
      - patch: $map
        body: {data: {a: 3}}
        status: 422
        differs:
          at: [body.message, body.details.causes.0.message]
          why: quotes the patched object with its keys sorted
  - name: unknown fields in patches
    steps:
      - *map
      - {patch: $map, body: {extra: 1}}
      - {patch: $map, type: strategic, body: {metadata: {extra: 1}}}
      - {patch: $map, type: json-patch, body: [{op: add, path: /extra, value: 1}]}
      - {patch: "$map?fieldValidation=Strict", type: strategic, body: {extra: 1}, status: 422}
  - name: a strategic patch with a wrong type
    steps:
      - *map
      - {patch: $map, type: strategic, body: {data: {a: 3}}, status: 422}
      - {patch: $map, type: strategic, body: {data: {a: true}}, status: 422}
      - {patch: $map, type: strategic, body: {data: [a]}, status: 422}
      - {patch: $map, type: strategic, body: {immutable: "no"}, status: 422}
      - {patch: $map, type: strategic, body: {metadata: {finalizers: {a: b}}}, status: 422}
      - {patch: $map, type: strategic, body: {metadata: 3}, status: 422}
      - {patch: $map, type: strategic, body: {binaryData: {a: "!"}}, status: 422}
  - name: strategic patch of maps
    steps:
      - *map
      - {patch: $map, type: strategic, body: {data: {a: null, c: "3"}, metadata: {annotations: {a: null, b: c}}}}
      - {patch: $map, type: strategic, body: {data: {$patch: replace, only: this}}}
      - {patch: $map, type: strategic, body: {data: {$patch: delete}}}
      - {patch: $map, type: strategic, body: {data: {$patch: delete}}}
  - name: strategic patch of a set
    steps:
      - *map
      - {patch: $map, type: strategic, body: {metadata: {finalizers: [t/d, t/b]}}}
      - {patch: $map, type: strategic, body: {metadata: {$deleteFromPrimitiveList/finalizers: [t/a, t/x]}}}
  - name: strategic patch orders a set
    steps:
      - *map
      - {patch: $map, type: strategic, body: {metadata: {$setElementOrder/finalizers: [t/c, t/a]}}}
      - patch: $map
        type: strategic
        body:
          metadata:
            $setElementOrder/finalizers: [t/a, t/n, t/b]
            $deleteFromPrimitiveList/finalizers: [t/c]
            finalizers: [t/n]
  - name: strategic patch merges by key
    steps:
      - &account {post: $accounts, body: $account}
      - {patch: $accounts/a, type: strategic, body: {secrets: [{name: d}]}}
      - {patch: $accounts/a, type: strategic, body: {secrets: [{name: c}, {name: e}, {name: a}]}}
      - {patch: $accounts/a, type: strategic, body: {secrets: []}}
  - name: strategic patch deletes and replaces items
    steps:
      - *account
      - {patch: $accounts/a, type: strategic, body: {secrets: [{name: b, $patch: delete}, {name: x}]}}
      - {patch: $accounts/a, type: strategic, body: {secrets: [{name: z}, {$patch: replace}]}}
  - name: strategic patch orders items around those it does not name
    steps:
      - *account
      - patch: $accounts/a
        type: strategic
        body: {$setElementOrder/secrets: [{name: c}, {name: x}, {name: a}], secrets: [{name: x}]}
  - name: strategic patch orders an item that takes the place of a deleted one
    steps:
      - *account
      - patch: $accounts/a
        type: strategic
        body: {$setElementOrder/secrets: [{name: x}], secrets: [{name: x}, {name: a, $patch: delete}]}
  - name: strategic patch replaces other lists
    steps:
      - {post: $accounts, body: {metadata: {name: a}, imagePullSecrets: [{name: a}]}}
      - {patch: $accounts/a, type: strategic, body: {imagePullSecrets: [{name: b}]}}
      - {post: $rbac/roles, body: {metadata: {name: r}, rules: [{verbs: [get], apiGroups: [a], resources: [b]}]}}
      - {patch: $rbac/roles/r, type: strategic, body: {rules: [{verbs: [list], apiGroups: [c], resources: [d]}]}}
  - name: bad directives
    steps:
      - *map
      - {patch: $map, type: strategic, body: {$patch: other}, status: 500}
      - {patch: $map, type: strategic, body: {$retainKeys: 3}, status: 400}
      - {patch: $map, type: strategic, body: {data: {$retainKeys: [a], b: "3"}}, status: 400}
      - {patch: $map, type: strategic, body: {metadata: {$setElementOrder/finalizers: 3}}, status: 500}
      - {patch: $map, type: strategic, body: {metadata: {$setElementOrder: []}}, status: 400}
      - {patch: $map, type: strategic, body: {metadata: {$deleteFromPrimitiveList: []}}, status: 400}
      - patch: $map
        type: strategic
        body: {metadata: {$setElementOrder/finalizers: [t/a, t/b], finalizers: [t/b, t/a]}}
        status: 500
  - name: bad list items
    steps:
      - *account
      - {patch: $accounts/a, type: strategic, body: {secrets: [{namespace: x}]}, status: 500}
      - {patch: $accounts/a, type: strategic, body: {secrets: [{$patch: delete}]}, status: 500}
      - {patch: $accounts/a, type: strategic, body: {secrets: [{$patch: merge}]}, status: 500}
      - {patch: $accounts/a, type: strategic, body: {secrets: [a]}, status: 500}
  - name: strategic patch of containers
    steps:
      - &deployment {post: $apps/deployments, body: $deployment}
      - patch: $apps/deployments/d
        type: strategic
        body:
          spec:
            template:
              spec:
                $setElementOrder/containers: [{name: side}, {name: web}]
                containers:
                  - name: web
                    image: newer
                    args: [c]
                    ports: [{containerPort: 443, protocol: TCP}]
                    env: [{name: B, $patch: delete}, {name: C, value: null}, {name: D, value: d}]
  - name: strategic patch retains keys
    steps:
      - *deployment
      - patch: $apps/deployments/d
        type: strategic
        body:
          spec:
            strategy: {$retainKeys: [type], type: Recreate}
            template:
              spec:
                volumes: [{name: v, $retainKeys: [name, hostPath], hostPath: {path: /x, type: File}}]
