# What the real server drops or rewrites, so that writing an object back is no change.
define:
  group: ${ns}.example.com
  widgets: /apis/${ns}.example.com/v1/namespaces/$ns/widgets
  jobs: /apis/batch/v1/namespaces/$ns/jobs
  leases: /apis/coordination.k8s.io/v1/namespaces/$ns/leases
cases:
  - name: an account keeps only the names of its secrets
    steps:
      - {post: $core/serviceaccounts, body: {metadata: {name: a}, secrets: [{name: s, namespace: x, kind: Secret}]}}
      - {patch: $core/serviceaccounts/a, body: {secrets: [{name: s, uid: u}]}}
  - name: the blanks that a chart leaves
    steps:
      - post: $apps/statefulsets
        body:
          metadata: {name: a, annotations: null}
          spec:
            replicas: null
            selector: {matchLabels: {a: b}}
            volumeClaimTemplates:
              - {metadata: {name: v, annotations: null}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
            template:
              metadata: {labels: {a: b}, annotations: {}}
              spec:
                {tolerations: [], nodeSelector: {}, affinity: null, containers: [{name: c, image: i, env: null, resources: {limits: {}}}]}
        mask: body.metadata.managedFields
      - {patch: $apps/statefulsets/a, type: json-patch, mask: body.metadata.managedFields, body: [{op: add, path: /spec/volumeClaimTemplates/0/metadata/creationTimestamp, value: null}]}
      - post: $core/services
        body: {metadata: {name: a}, spec: {clusterIP: None, externalIPs: [], loadBalancerIP: null, selector: {a: b}, ports: [{port: 80, nodePort: null}]}}
  - name: a typed client does not change the template of a job
    steps:
      - {post: $jobs, mask: body, body: {metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i, env: []}]}}}}}
      - {patch: $jobs/a, type: json-patch, mask: body, body: [{op: add, path: /spec/template/metadata/creationTimestamp, value: null}]}
  - name: a leader that has been replaced
    steps:
      - {post: $leases, capture: {held: body}, body: {metadata: {name: l}, spec: {holderIdentity: a, acquireTime: "2030-01-01T00:00:00.123456Z", leaseTransitions: 0}}}
      - {patch: $leases/l, body: {spec: {holderIdentity: ""}}}
      - {put: $leases/l, body: $held, status: 409}
      - {delete: $leases/l}
      - {put: $leases/l, body: $held, status: 409}
  - name: an operator with a finalizer and whole numbers
    steps:
      - post: /apis/apiextensions.k8s.io/v1/customresourcedefinitions
        body:
          metadata: {name: widgets.$group}
          spec:
            group: $group
            scope: Namespaced
            names: {kind: Widget, plural: widgets}
            versions:
              - name: v1
                served: true
                storage: true
                subresources: {status: {}}
                schema:
                  openAPIV3Schema:
                    type: object
                    properties: {spec: &open {type: object, x-kubernetes-preserve-unknown-fields: true}, status: *open}
      - {get: $widgets, until: {status: 200}}
      - {post: $widgets, capture: {first: body}, body: {apiVersion: $group/v1, kind: Widget, metadata: {name: a, finalizers: [a.b/c]}, spec: {size: 1.0, ratio: 0.5}}}
      - {patch: $widgets/a, body: {spec: {size: 1}}}
      - {patch: "$widgets/a/status?fieldManager=operator", type: apply, body: {apiVersion: $group/v1, kind: Widget, metadata: {name: a}, status: {phase: up}}}
      - {put: $widgets/a/status, body: $first, status: 409}
      - {delete: $widgets/a}
      - {patch: $widgets/a/status, body: {status: {phase: down}}}
      - {patch: $widgets/a, type: json-patch, body: [{op: remove, path: /metadata/finalizers/0}]}
      - {get: $widgets/a, status: 404}
