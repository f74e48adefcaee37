define:
  maps: $core/configmaps
  strict: $core/configmaps?fieldValidation=Strict
cases:
  - name: broken JSON
    steps:
      - {post: $maps, raw: '', status: 400}
      - {post: $maps, raw: '{"a":}', status: 400}
      - {post: $maps, raw: '{"a":1}x', status: 400}
      - {post: $maps, raw: '{"a" 1}', status: 400}
      - {post: $maps, raw: '{"a":1,}', status: 400}
      - {post: $maps, raw: '{"a":[1 2]}', status: 400}
      - {post: $maps, raw: '{"a":trux}', status: 400}
      - {post: $maps, raw: '{"a":"\q"}', status: 400}
      - {post: $maps, raw: '{"a":1.x}', status: 400}
      - {post: $maps, raw: "{'a':1}", status: 400}
      - {post: $maps, raw: "{\"a\":\"line\nbreak\"}", status: 400}
      - {post: $maps, raw: '{"metadata":{"name":"a-rather-long-name"}', status: 400}
      - {post: $maps, raw: 'metadata: {name: yaml-that-is-sent-as-json}', status: 400}
  - name: JSON that is no object
    steps:
      - {post: $maps, raw: '[]', status: 400}
      - {post: $maps, raw: '3', status: 400}
      - {post: $maps, raw: 'null', status: 422}
  - name: another kind or version
    steps:
      - {post: $maps, body: {kind: Secret}, status: 400}
      - {post: $maps, body: {kind: Nope}, status: 400}
      - {post: $maps, body: {apiVersion: v2}, status: 400}
      - {post: $maps, body: {apiVersion: apps/v1, kind: Deployment}, status: 400}
      - {post: $rbac/roles, body: {kind: RoleBinding}, status: 400}
  - name: wrong types at the top
    steps:
      - {post: $maps, body: {metadata: 3}, status: 400}
      - {post: $maps, body: {data: []}, status: 400}
      - {post: $maps, body: {data: {a: 1}}, status: 400}
      - {post: $maps, body: {immutable: "yes"}, status: 400}
      - {post: $core/secrets, body: {type: 1}, status: 400}
  - name: wrong types in metadata
    steps:
      - {post: $maps, body: {metadata: {name: 3}}, status: 400}
      - {post: $maps, body: {metadata: {labels: {a: true}}}, status: 400}
      - {post: $maps, body: {metadata: {generation: 1.5}}, status: 400}
      - {post: $maps, body: {metadata: {finalizers: a}}, status: 400}
      - {post: $maps, body: {metadata: {ownerReferences: {}}}, status: 400}
      - {post: $maps, body: {metadata: {ownerReferences: [3]}}, status: 400}
      - {post: $maps, body: {metadata: {ownerReferences: [{uid: 3}]}}, status: 400}
  - name: wrong types in the metadata of a workload
    steps:
      - {post: $apps/deployments, body: {metadata: {annotations: {port: 80}}}, status: 400}
  - name: wrong types in roles and bindings
    steps:
      - {post: $rbac/roles, body: {rules: {}}, status: 400}
      - {post: $rbac/roles, body: {rules: [{verbs: get}]}, status: 400}
      - {post: $rbac/roles, body: {rules: [{verbs: [1]}]}, status: 400}
      - {post: $rbac/rolebindings, body: {roleRef: []}, status: 400}
      - {post: $rbac/rolebindings, body: {subjects: [alice]}, status: 400}
  - name: a number that does not fit
    steps:
      - {post: $core/events, body: {count: 2147483648}, status: 400}
  - name: bad base64
    steps:
      - {post: $core/secrets, body: {data: {a: "!!"}}, status: 400}
      - {post: $core/secrets, body: {data: {a: abcde}}, status: 400}
      - {post: $core/secrets, body: {data: {a: abc}}, status: 400}
      - {post: $core/secrets, body: {data: {a: "ab="}}, status: 400}
      - {post: $core/secrets, body: {data: {a: "ab=c"}}, status: 400}
      - {post: $core/secrets, body: {data: {a: "YQ==YQ=="}}, status: 400}
      - {post: $core/secrets, body: {data: {a: "YW Jj"}}, status: 400}
      - {post: $core/secrets, body: {data: {a: 3}}, status: 400}
  - name: base64 with line breaks
    steps:
      - {post: $core/secrets, body: {metadata: {name: s}, data: {a: "YWJj\nZA==\n", b: null}}}
  - name: bad times
    steps:
      - {post: $core/events, body: {firstTimestamp: soon}, status: 400}
      - {post: $core/events, body: {firstTimestamp: "2020-01-02"}, status: 400}
      - {post: $core/events, body: {firstTimestamp: "2020-13-02T03:04:05Z"}, status: 400}
      - {post: $core/events, body: {firstTimestamp: "2021-02-29T03:04:05Z"}, status: 400}
      - {post: $core/events, body: {firstTimestamp: "2020-01-02T03:04:05"}, status: 400}
      - {post: $core/events, body: {firstTimestamp: "2020-01-02T03:04:05Zx"}, status: 400}
      - {post: $core/events, body: {eventTime: "2020-01-02T03:04:05Z"}, status: 400}
      - {post: $core/events, body: {firstTimestamp: 3}, status: 400}
  - name: times are kept in UTC
    steps:
      - post: $core/events
        body:
          metadata: {name: e}
          involvedObject: {kind: Pod, name: p, namespace: $ns}
          firstTimestamp: "2020-01-02T03:04:05.75+05:30"
      - post: /apis/coordination.k8s.io/v1/namespaces/$ns/leases
        body:
          metadata: {name: l}
          spec: {renewTime: "2020-01-02T23:04:05.000012-02:00", leaseTransitions: 0, holderIdentity: ""}
  - name: empty values are dropped
    steps:
      - post: $maps
        body:
          metadata: {name: a, labels: {}, annotations: null, finalizers: [], creationTimestamp: null}
          data: {}
          immutable: false
  - name: null is empty text in a map
    steps:
      - {post: $maps, body: {metadata: {name: a, labels: {a: null}}, data: {k: null}}}
  - name: a role without rules prints null
    steps:
      - {post: $rbac/roles, body: {metadata: {name: absent}}}
      - {post: $rbac/roles, body: {metadata: {name: "null"}, rules: null}}
      - {get: $rbac/roles}
  - name: data may hold any character
    steps:
      - {post: $maps, body: {metadata: {name: a}, data: {k: "a\0b<\u00e9\U0001F600"}}}
      - {get: $maps/a}
  - name: unknown fields are dropped with a warning
    steps:
      - {post: $maps, body: {metadata: {name: a, Name: b}, extra: 1, spec: {a: b}}}
      - post: $rbac/roles
        body: {metadata: {name: r}, rules: [{verbs: [get], apiGroups: [""], resources: [a], verb: x}]}
  - name: unknown fields are refused when strict
    steps:
      - {post: $strict, body: {metadata: {name: a}, extra: 1}, status: 400}
      - {post: $strict, body: {metadata: {name: a, lables: {}}, extra: null}, status: 400}
      - {get: $maps/a, status: 404}
  - name: unknown fields are ignored on request
    steps:
      - {post: "$maps?fieldValidation=Ignore", body: {metadata: {name: a}, extra: 1}}
  - name: strict validation of an update
    steps:
      - {post: $maps, body: {metadata: {name: a}}}
      - {put: "$maps/a?fieldValidation=Strict", body: {metadata: {name: a}, date: {}}, status: 400}
  - name: repeated fields
    steps:
      - {post: $strict, raw: '{"metadata":{"name":"a","name":"b"}}', status: 400}
      - {post: $maps, raw: '{"metadata":{"name":"a"},"data":{"k":"1","k":"2"}}'}
  - name: a YAML body
    steps:
      - {post: $maps, type: yaml, raw: "metadata:\n  name: a\ndata:\n  k: |\n    two\n    lines\n"}
      - {post: $maps, type: yaml, raw: "metadata: {name: b}\ndata: {k: 1}", status: 400}
  - name: media types
    steps:
      - {post: $maps, type: "application/json; charset=utf-8", body: {metadata: {name: a}}}
      - {post: $maps, type: text/plain, body: {metadata: {name: b}}, status: 415}
      - {patch: $maps/a, type: json, body: {}, status: 415}
  - name: bad delete options
    steps:
      - {post: $maps, body: {metadata: {name: a}}}
      - {delete: $maps/a, body: {gracePeriodSeconds: soon}, status: 500}
      - {delete: $maps/a, body: {kind: DeleteOptions, apiVersion: meta.k8s.io/v1, extra: 1}}
