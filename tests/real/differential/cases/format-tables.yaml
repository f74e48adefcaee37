define:
  table: &table
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io,application/json"}
    differs: {at: body.columnDefinitions.*.description, why: Built-in columns have no description}
  pods: &pods
    selector: {matchLabels: {app: a}, matchExpressions: [{key: tier, operator: NotIn, values: [x]}]}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: web, image: "web:1"}, {name: side, image: side}]}
  job: {template: {spec: {restartPolicy: Never, containers: [{name: run, image: run}]}}}
  map: {metadata: {name: a, labels: {a: b}}, data: {a: b}, binaryData: {c: ""}}
  metadata: application/json;as=PartialObjectMetadata;v=v1;g=meta.k8s.io
  metadata_list: application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io
# Ages are masked. So is the reply to a create where the real server would add defaults.
cases:
  - name: config maps
    steps:
      - {<<: *table, get: $core/configmaps}
      - &map {post: $core/configmaps, body: $map}
      - {<<: *table, get: $core/configmaps, mask: body.rows.*.cells.2}
  - name: what a row includes
    steps:
      - *map
      - {<<: *table, get: "$core/configmaps?includeObject=Object", mask: body.rows.*.cells.2}
      - {<<: *table, get: "$core/configmaps?includeObject=None", mask: body.rows.*.cells.2}
      - {get: "$core/configmaps?includeObject=All", headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}, status: 400}
  - name: one object
    steps:
      - *map
      - {<<: *table, get: $core/configmaps/a, mask: body.rows.*.cells.2}
  - name: a watch has columns only at first
    steps:
      - *map
      - watch: $core/configmaps?watch=true
        headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
        during: [{delete: $core/configmaps/a}]
        events: 2
        mask: body.*.object.rows.*.cells.2
        differs: {at: body.0.object.columnDefinitions.*.description, why: Built-in columns have no description}
  - name: metadata alone
    steps:
      - {get: $core/configmaps, headers: {Accept: $metadata_list}}
      - *map
      - {get: $core/configmaps, headers: {Accept: $metadata_list}}
      - {get: $core/configmaps/a, headers: {Accept: $metadata}}
  - name: metadata in the wrong number
    steps:
      - *map
      - {get: $core/configmaps, headers: {Accept: $metadata}, status: 406}
      - {get: $core/configmaps/a, headers: {Accept: $metadata_list}, status: 406}
  - name: choosing among offers
    steps:
      - *map
      - {get: $core/configmaps/a, headers: {Accept: "application/json;as=Table;v=v9;g=meta.k8s.io, */*"}}
      - {get: $core/configmaps/a, headers: {Accept: "application/json;q=0.5, $metadata"}}
      - {get: $core/configmaps/a, headers: {Accept: "application/json;as=PartialObjectMetadata;v=v1beta1;g=meta.k8s.io"}}
  - name: namespaces
    steps:
      - {<<: *table, get: "/api/v1/namespaces/$ns?includeObject=None", mask: body.rows.*.cells.2}
  - name: secrets and service accounts
    steps:
      - {post: $core/secrets, body: {metadata: {name: a}, stringData: {a: b}}}
      - {<<: *table, get: $core/secrets, mask: body.rows.*.cells.3}
      - {post: $core/serviceaccounts, body: {metadata: {name: a}, secrets: [{name: a}]}}
      - {<<: *table, get: $core/serviceaccounts, mask: body.rows.*.cells.2}
  - name: roles
    steps:
      - {post: $rbac/roles, body: {metadata: {name: a}}}
      - {<<: *table, get: $rbac/roles, mask: body.rows.*.cells.1}
  - name: bindings
    steps:
      - post: $rbac/rolebindings
        body:
          metadata: {name: a}
          roleRef: {kind: ClusterRole, name: view}
          subjects: [{kind: User, name: a}, {kind: Group, name: g}, {kind: User, name: b}, {kind: ServiceAccount, name: s, namespace: n}]
      - {<<: *table, get: $rbac/rolebindings, mask: body.rows.*.cells.2}
  - name: events
    steps:
      - post: $core/events
        body:
          metadata: {name: e}
          involvedObject: {kind: Pod, name: p, namespace: $ns, fieldPath: spec}
          source: {component: kubelet, host: node}
          type: Normal
          reason: Started
          message: It started.
      - {<<: *table, get: $core/events}
  - name: leases
    steps:
      - {post: /apis/coordination.k8s.io/v1/namespaces/$ns/leases, body: {metadata: {name: a}, spec: {holderIdentity: me}}}
      - {<<: *table, get: /apis/coordination.k8s.io/v1/namespaces/$ns/leases, mask: body.rows.*.cells.2}
  - name: deployments and replica sets
    steps:
      - {post: $apps/deployments, body: {metadata: {name: a}, spec: {<<: *pods, replicas: 2}}, mask: body}
      - {<<: *table, get: "$apps/deployments?includeObject=None", mask: body.rows.*.cells.4}
      - {post: $apps/replicasets, body: {metadata: {name: a}, spec: $pods}, mask: body}
      - {<<: *table, get: "$apps/replicasets?includeObject=None", mask: body.rows.*.cells.4}
  - name: pods with a sidecar, a gate or a reason
    steps:
      - {post: $core/serviceaccounts, body: {metadata: {name: default}}}
      - post: $core/pods
        body: {metadata: {name: a}, spec: {containers: [{name: c, image: i}], initContainers: [{name: s, image: i, restartPolicy: Always}], schedulingGates: [{name: g}]}}
        mask: body
      - {post: $core/pods, body: {metadata: {name: b}, spec: {containers: [{name: c, image: i}]}}, mask: body}
      - {patch: $core/pods/b/status, body: {status: {phase: Running, containerStatuses: [{name: c, state: {waiting: {reason: CrashLoopBackOff}}}]}}, mask: body}
      - {<<: *table, get: "$core/pods?includeObject=None", mask: body.rows.*.cells.4}
  - name: stateful sets and daemon sets
    steps:
      - {post: $apps/statefulsets, body: {metadata: {name: a}, spec: $pods}, mask: body}
      - {<<: *table, get: "$apps/statefulsets?includeObject=None", mask: body.rows.*.cells.2}
      - {post: $apps/daemonsets, body: {metadata: {name: a}, spec: $pods}, mask: body}
      - {<<: *table, get: "$apps/daemonsets?includeObject=None", mask: body.rows.*.cells.7}
  - name: jobs and cron jobs
    steps:
      - {post: /apis/batch/v1/namespaces/$ns/jobs, body: {metadata: {name: a}, spec: $job}, mask: body}
      - {<<: *table, get: "/apis/batch/v1/namespaces/$ns/jobs?includeObject=None", mask: [body.rows.*.cells.4, body.rows.*.cells.7]}
      - {post: /apis/batch/v1/namespaces/$ns/cronjobs, body: {metadata: {name: a}, spec: {schedule: "@daily", jobTemplate: {spec: $job}}}, mask: body}
      - {<<: *table, get: "/apis/batch/v1/namespaces/$ns/cronjobs?includeObject=None", mask: body.rows.*.cells.6}
  - name: services
    steps:
      - {post: $core/services, body: {metadata: {name: a}, spec: {clusterIP: None, selector: {b: c, a: b}, ports: [{name: a, port: 80}, {name: b, port: 53, protocol: UDP}]}}, mask: body}
      - {post: $core/services, body: {metadata: {name: b}, spec: {type: ExternalName, externalName: example.com}}, mask: body}
      - {<<: *table, get: "$core/services?includeObject=None", mask: body.rows.*.cells.5}
  - name: ingresses
    steps:
      - post: /apis/networking.k8s.io/v1/namespaces/$ns/ingresses
        body: {metadata: {name: a}, spec: {tls: [{secretName: s}], rules: [{host: a.example}, {host: b.example}, {host: c.example}, {host: d.example}]}}
        mask: body
      - {<<: *table, get: "/apis/networking.k8s.io/v1/namespaces/$ns/ingresses?includeObject=None", mask: body.rows.*.cells.5}
