define:
  maps: $core/configmaps
  steps:
    - &a {post: $maps, body: {metadata: {name: a}}, capture: {then: body.metadata.resourceVersion}}
    - &b {post: $maps, body: {metadata: {name: b}}}
    - &change {patch: $maps/a, body: {data: {k: v}}}
cases:
  - name: the life of an object
    steps: [{watch: "$maps?watch=true", during: [*a, *change, {delete: $maps/a}], events: 3}]
  - name: what exists comes first
    steps: [*a, {watch: "$maps?watch=1", during: [*b], events: 2}]
  - name: from a version
    steps: [*a, *change, *b, {watch: "$maps?watch=true&resourceVersion=$then", during: [{delete: $maps/b}], events: 3}]
  - name: by the watch path
    steps: [*a, {watch: /api/v1/watch/namespaces/$ns/configmaps, events: 1}]
  - name: one object by the watch path
    steps: [*a, *b, {watch: /api/v1/watch/namespaces/$ns/configmaps/b, during: [*change, {delete: $maps/b}], events: 2}]
  - name: one object by selector
    steps: [{watch: "$maps?watch=true&fieldSelector=metadata.name=b", during: [*a, *b], events: 1}]
  - name: an object enters and leaves a selector
    steps:
      - *a
      - watch: $maps?watch=true&labelSelector=on
        during:
          - {patch: $maps/a, body: {metadata: {labels: {"on": x}}}}
          - *change
          - {patch: $maps/a, body: {metadata: {labels: null}}}
        events: 3
  - name: an update that changes nothing is no event
    steps: [*a, {watch: "$maps?watch=true&resourceVersion=$then", during: [{patch: $maps/a, body: {}}, *b], events: 1}]
  - name: a dry run is no event
    steps: [*a, {watch: "$maps?watch=true&resourceVersion=$then", during: [{delete: "$maps/a?dryRun=All"}, *b], events: 1}]
  - name: deletion behind a finalizer
    steps:
      - watch: $maps?watch=true
        during:
          - {post: $maps, body: {metadata: {name: a, finalizers: [example.com/hold]}}}
          - {delete: $maps/a}
          - {patch: $maps/a, body: {metadata: {finalizers: null}}}
        events: 3
  - name: a timeout ends the stream
    steps: [*a, {watch: "$maps?watch=true&timeoutSeconds=1"}]
  - name: watch false is a list
    steps: [{get: "$maps?watch=false"}, {get: "$maps?watch=0"}]
  - name: a malformed selector
    steps: [{watch: "$maps?watch=true&labelSelector=,", status: 400}]
  - name: a malformed version
    steps: [{watch: "$maps?watch=true&resourceVersion=None", status: 500}]
  - name: a match without initial events
    steps: [{watch: "$maps?watch=true&resourceVersion=1&resourceVersionMatch=NotOlderThan", status: 422}]
  - name: a bookmark comes before the timeout
    steps:
      - *a
      - *b
      - watch: $maps?watch=true&resourceVersion=$then&allowWatchBookmarks=true&timeoutSeconds=5
        events: 2
        until: {body.1.type: BOOKMARK}
