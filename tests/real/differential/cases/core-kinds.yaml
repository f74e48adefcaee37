define:
  all: /api/v1/namespaces
  maps: $core/configmaps
  secrets: $core/secrets
  events: $core/events
  leases: /apis/coordination.k8s.io/v1/namespaces/$ns/leases
  event:
    metadata: {name: e}
    involvedObject: {kind: Pod, name: p, namespace: $ns}
    reason: Pulled
    source: {component: kubelet}
    count: 1
cases:
  - name: a namespace
    steps: [{get: $core}, {get: $core/status}]
  - name: the first namespaces
    steps:
      - get: $all/default
        differs: &own {at: body.metadata.managedFields, why: own writes leave `managedFields` alone}
      - {get: $all/kube-system, differs: *own}
  - name: a namespace with a generated name
    steps: [{post: $all, body: {metadata: {generateName: "${ns}-"}}}]
  - name: a namespace name with a dot
    steps: [{post: $all, body: {metadata: {name: a.b}}, status: 422}]
  - name: a namespace name in capitals
    steps: [{post: $all, body: {metadata: {name: Bad}}, status: 422}]
  - name: a namespace keeps its name label and finalizers
    steps: [{put: $core, body: {metadata: {name: $ns, labels: {a: b}}, spec: {finalizers: []}}}]
  - name: a namespace with its own finalizer
    steps: [{post: $all, body: {metadata: {name: "${ns}-x"}, spec: {finalizers: [example.com/hold]}}}]
  - name: a namespace with a bad finalizer
    steps: [{post: $all, body: {metadata: {name: "${ns}-x"}, spec: {finalizers: [hold]}}, status: 422}]
  - name: a namespace cannot claim to terminate
    steps: [{patch: $core/status, body: {status: {phase: Terminating}}, status: 422}]
  - name: a deleted namespace terminates
    steps:
      - {delete: $core}
      - {delete: $core}
      - {get: "$all?fieldSelector=status.phase=Terminating,metadata.name=$ns"}
  - name: a terminating namespace takes nothing new
    steps:
      - {post: $maps, body: {metadata: {name: a}}}
      - {delete: $core}
      - {post: "$maps?dryRun=All", body: {metadata: {name: b}}, until: {status: 403}}
      - {post: $maps, body: {metadata: {generateName: b-}}, status: 403}
      - {patch: $maps/a, body: {data: {k: v}}}
  - name: finalize ends a namespace
    steps:
      - {delete: $core}
      - {put: $core/finalize, body: {metadata: {name: $ns}, spec: {finalizers: []}}}
      - {get: $core, status: 404}
  - name: some namespaces cannot be deleted
    steps: [{delete: $all/default, status: 403}, {delete: $all/kube-system, status: 403}]
  - name: a service account
    steps:
      - {post: $core/serviceaccounts, body: {metadata: {name: a}, automountServiceAccountToken: false, secrets: [{name: s}]}}
      - {delete: $core/serviceaccounts/a}
      - {put: $core/serviceaccounts/a, body: {metadata: {name: a}}, status: 404}
  - name: a config map with binary data
    steps: [{post: $maps, body: {metadata: {name: a}, data: {A.b_c-d: ""}, binaryData: {raw: AAEC}}}]
  - name: bad config map keys
    steps:
      - {post: $maps, body: {metadata: {name: a}, data: {a/b: c}}, status: 422}
      - {post: $maps, body: {metadata: {name: a}, data: {..: c}}, status: 422}
      - {post: $maps, body: {metadata: {name: a}, binaryData: {..a: AA==}}, status: 422}
  - name: one key in both maps
    steps: [{post: $maps, body: {metadata: {name: a}, data: {k: v}, binaryData: {k: AA==}}, status: 422}]
  - name: an immutable config map
    steps:
      - {post: $maps, body: {metadata: {name: a}, data: {k: v}, immutable: true}}
      - {patch: $maps/a, body: {data: {k: w}}, status: 422}
      - {patch: $maps/a, body: {immutable: false}, status: 422}
      - {patch: $maps/a, body: {metadata: {labels: {a: b}}}}
  - name: a secret from string data
    steps: [{post: $secrets, body: {metadata: {name: s}, data: {a: YQ==, b: Yg==}, stringData: {b: c}}}, {get: $secrets/s}]
  - name: string data in a patch
    steps: [{post: $secrets, body: {metadata: {name: s}}}, {patch: $secrets/s, body: {stringData: {k: v}}}]
  - name: a bad secret key
    steps: [{post: $secrets, body: {metadata: {name: s}, stringData: {"a b": c}}, status: 422}]
  - name: the type of a secret is fixed
    steps: [{post: $secrets, body: {metadata: {name: s}}}, {patch: $secrets/s, body: {type: other}, status: 422}]
  - name: an immutable secret
    steps:
      - {post: $secrets, body: {metadata: {name: s}, immutable: true}}
      - {patch: $secrets/s, body: {stringData: {k: v}}, status: 422}
  - name: a tls secret needs both parts
    steps: [{post: $secrets, body: {metadata: {name: s}, type: kubernetes.io/tls}, status: 422}]
  - name: a basic-auth secret needs one part
    steps:
      - {post: $secrets, body: {metadata: {name: s}, type: kubernetes.io/basic-auth}, status: 422}
      - {post: $secrets, body: {metadata: {name: s}, type: kubernetes.io/basic-auth, stringData: {username: u}}}
  - name: an ssh secret needs its key
    steps: [{post: $secrets, body: {metadata: {name: s}, type: kubernetes.io/ssh-auth}, status: 422}]
  - name: a docker secret needs its config
    steps:
      - {post: $secrets, body: {metadata: {name: s}, type: kubernetes.io/dockerconfigjson}, status: 422}
      - {post: $secrets, body: {metadata: {name: s}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}}
  - name: a token secret needs its account
    steps: [{post: $secrets, body: {metadata: {name: s}, type: kubernetes.io/service-account-token}, status: 422}]
  - name: secrets by type
    steps:
      - {post: $secrets, body: {metadata: {name: a}, type: helm.sh/release.v1}}
      - {post: $secrets, body: {metadata: {name: b}}}
      - {get: "$secrets?fieldSelector=type=helm.sh/release.v1"}
  - name: a repeated event
    steps:
      - {post: $events, body: $event}
      - {patch: $events/e, type: strategic, body: {count: 2, message: again, lastTimestamp: "2030-01-01T00:00:00Z"}}
  - name: events by their object
    steps:
      - {post: $events, body: $event}
      - {get: "$events?fieldSelector=involvedObject.name=p,involvedObject.kind=Pod,source=kubelet"}
      - {get: "$events?fieldSelector=reason=Other"}
  - name: an event is created by put
    steps: [{put: $events/e, body: $event}]
  - name: an event about another namespace
    steps:
      - {post: $events, body: {metadata: {name: e}, involvedObject: {namespace: other}}, status: 422}
      - {post: $events, body: {metadata: {name: e}}, status: 422}
  - name: an event of the newer form
    steps:
      - post: $events
        body: {metadata: {name: e}, involvedObject: {namespace: $ns}, eventTime: "2030-01-01T00:00:00.000000Z"}
        status: 422
  - name: an event name with a colon
    steps: [{post: $events, body: {metadata: {name: "system:a.17"}, involvedObject: {namespace: $ns}}}]
  - name: a lease changes hands
    steps:
      - {post: $leases, body: {metadata: {name: l}, spec: {holderIdentity: a, leaseDurationSeconds: 15}}, capture: {old: body.metadata.resourceVersion}}
      - {put: $leases/l, body: {metadata: {name: l, resourceVersion: $old}, spec: {holderIdentity: b}}}
      - {put: $leases/l, body: {metadata: {name: l, resourceVersion: $old}, spec: {holderIdentity: c}}, status: 409}
  - name: a lease is created by put and then needs a version
    steps: [{put: $leases/l, body: {metadata: {name: l}}}, {put: $leases/l, body: {metadata: {name: l}}, status: 422}]
  - name: a lease with bad numbers
    steps: [{post: $leases, body: {metadata: {name: l}, spec: {leaseDurationSeconds: 0, leaseTransitions: -1}}, status: 422}]
