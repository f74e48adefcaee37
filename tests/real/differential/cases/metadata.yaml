define:
  maps: $core/configmaps
  ten: aaaaaaaaaa
  long: ${ten}${ten}${ten}${ten}${ten}${ten}${ten}
  owner: {apiVersion: example.com/v1, kind: Thing, name: t, uid: u, controller: true}
cases:
  - name: no name
    steps: [{post: $maps, body: {}, status: 422}]
  - name: a name in capitals
    steps: [{post: $maps, body: {metadata: {name: Bad_Name}}, status: 422}]
  - name: a name with an empty part
    steps: [{post: $maps, body: {metadata: {name: a..b}}, status: 422}]
  - name: a name with a slash
    steps: [{post: $maps, body: {metadata: {name: a/b}}, status: 422}]
  - name: a name that is too long
    steps: [{post: $maps, body: {metadata: {name: "${long}${long}${long}${long}"}}, status: 422}]
  - name: a name with dots and dashes
    steps: [{post: $maps, body: {metadata: {name: 0a.b-c}}}]
  - name: a bad generateName
    steps: [{post: $maps, body: {metadata: {name: a, generateName: Bad-}}, status: 422}]
  - name: a bad label key
    steps: [{post: $maps, body: {metadata: {name: a, labels: {"a b": c}}}, status: 422}]
  - name: a label key with a bad prefix
    steps:
      - {post: $maps, body: {metadata: {name: a, labels: {Bad/key: c}}}, status: 422}
      - {post: $maps, body: {metadata: {name: a, labels: {/key: c}}}, status: 422}
      - {post: $maps, body: {metadata: {name: a, labels: {a/b/c: c}}}, status: 422}
      - {post: $maps, body: {metadata: {name: a, labels: {a/: c}}}, status: 422}
  - name: a label key that is too long
    steps: [{post: $maps, body: {metadata: {name: a, labels: {$long: c}}}, status: 422}]
  - name: a bad label value
    steps: [{post: $maps, body: {metadata: {name: a, labels: {k: "tab\there"}}}, status: 422}]
  - name: a label value that is too long
    steps: [{post: $maps, body: {metadata: {name: a, labels: {k: $long}}}, status: 422}]
  - name: a bad label in an update
    steps:
      - {post: $maps, body: {metadata: {name: a}}}
      - patch: $maps/a
        body: {metadata: {labels: {k: "-"}}}
        status: 422
        differs: {at: body.details.causes, why: Each cause is listed once}
  - name: an annotation key may have capitals in its prefix
    steps: [{post: $maps, body: {metadata: {name: a, annotations: {Example.com/Key: "any text"}}}}]
  - name: a bad annotation key
    steps: [{post: $maps, body: {metadata: {name: a, annotations: {"a b": c}}}, status: 422}]
  - name: a negative generation
    steps: [{post: $maps, body: {metadata: {name: a, generation: -1}}, status: 422}]
  - name: an owner
    steps: [{post: $maps, body: {metadata: {name: a, ownerReferences: [$owner]}}}]
  - name: an empty owner
    steps: [{post: $maps, body: {metadata: {name: a, ownerReferences: [{}]}}, status: 422}]
  - name: two controllers
    steps:
      - post: $maps
        body: {metadata: {name: a, ownerReferences: [$owner, {apiVersion: v1, kind: Pod, name: p, uid: v, controller: true}]}}
        status: 422
  - name: a finalizer without a domain
    steps: [{post: $maps, body: {metadata: {name: a, finalizers: [hold]}}, status: 422}]
  - name: a bad finalizer
    steps: [{post: $maps, body: {metadata: {name: a, finalizers: ["example.com/a b"]}}, status: 422}]
  - name: finalizers that contradict each other
    steps: [{post: $maps, body: {metadata: {name: a, finalizers: [orphan, foregroundDeletion]}}, status: 422}]
  - name: several errors at once
    steps: [{post: $maps, body: {metadata: {name: A, labels: {k: "-"}}, data: {"a b": c}}, status: 422}]
