define:
  maps: $core/configmaps
  steps:
    - &a {post: $maps, body: {metadata: {name: a, labels: {tier: web, size: "1"}}}}
    - &b {post: $maps, body: {metadata: {name: b, labels: {tier: db, size: "5"}}}}
    - &c {post: $maps, body: {metadata: {name: c}}}
cases:
  - name: in name order
    steps: [*c, *a, *b, {get: $maps}]
  - name: across namespaces
    steps:
      - {post: $maps, body: {metadata: {name: a, labels: {case: $ns}}}}
      - {get: "/api/v1/configmaps?labelSelector=case=$ns"}
  - name: in pages
    steps:
      - *a
      - *b
      - *c
      - {get: "$maps?limit=1", capture: {next: body.metadata.continue}}
      - {get: "$maps?limit=1&continue=$next", capture: {next: body.metadata.continue}}
      - {get: "$maps?limit=1&continue=$next"}
  - name: pages are of one moment
    steps:
      - *a
      - *b
      - {get: "$maps?limit=1", capture: {next: body.metadata.continue}}
      - *c
      - {delete: $maps/b}
      - {get: "$maps?continue=$next"}
  - name: pages with a selector have no count
    steps:
      - *a
      - *b
      - {get: "$maps?limit=1&labelSelector=tier", capture: {next: body.metadata.continue}}
      - {get: "$maps?limit=1&labelSelector=tier&continue=$next"}
  - name: a limit that everything fits
    steps: [*a, *b, {get: "$maps?limit=2"}, {get: "$maps?limit=0"}, {get: "$maps?limit=-1"}]
  - name: a cached list ignores the limit
    steps: [*a, *b, {get: "$maps?limit=1&resourceVersion=0", until: {body.items.1.metadata.name: b}}]
  - name: a malformed limit
    steps: [{get: "$maps?limit=few", status: 400}]
  - name: a malformed continue token
    steps:
      - get: $maps?continue=!
        status: 400
        differs: {at: body.message, why: Continue tokens have another form}
  - name: continue with a version
    steps:
      - *a
      - *b
      - {get: "$maps?limit=1", capture: {next: body.metadata.continue}}
      - {get: "$maps?continue=$next&resourceVersion=1", status: 400}
  - name: at an exact version
    steps:
      - {<<: *a, capture: {then: body.metadata.resourceVersion}}
      - *b
      - {delete: $maps/a}
      - {get: "$maps?resourceVersion=$then&resourceVersionMatch=Exact"}
  - name: not older than a version
    steps:
      - {<<: *a, capture: {then: body.metadata.resourceVersion}}
      - {get: "$maps?resourceVersion=$then&resourceVersionMatch=NotOlderThan"}
      - {get: "$maps/a?resourceVersion=$then"}
  - name: a malformed version
    steps: [{get: "$maps?resourceVersion=soon", status: 400}, {get: "$maps/a?resourceVersion=soon", status: 500}]
  - name: a version that is yet to come
    steps: [{get: "$maps/a?resourceVersion=99999999", status: 504, mask: body.message}]
  - name: a match without a version
    steps: [{get: "$maps?resourceVersionMatch=Exact", status: 422}]
  - name: an unknown match
    steps: [{get: "$maps?resourceVersion=1&resourceVersionMatch=Near", status: 422}]
  - name: an exact match of any version
    steps: [{get: "$maps?resourceVersion=0&resourceVersionMatch=Exact", status: 422}]
  - name: initial events belong to watches
    steps: [{get: "$maps?sendInitialEvents=true", status: 422}]
  - name: labels by equality
    steps: [*a, *b, *c, {get: "$maps?labelSelector=tier=web"}, {get: "$maps?labelSelector=tier==db"}, {get: "$maps?labelSelector=tier!=web"}]
  - name: labels by existence
    steps: [*a, *c, {get: "$maps?labelSelector=tier"}, {get: "$maps?labelSelector=!tier"}]
  - name: labels by set
    steps: [*a, *b, *c, {get: "$maps?labelSelector=tier+in+(web,+db)"}, {get: "$maps?labelSelector=tier+notin+(web)"}]
  - name: labels by number
    steps: [*a, *b, *c, {get: "$maps?labelSelector=size>1"}, {get: "$maps?labelSelector=size<5"}]
  - name: labels by several requirements
    steps: [*a, *b, {get: "$maps?labelSelector=+tier+,size!=1,+!old"}]
  - name: labels with empty values
    steps:
      - {post: $maps, body: {metadata: {name: e, labels: {tier: ""}}}}
      - *c
      - {get: "$maps?labelSelector=tier="}
      - {get: "$maps?labelSelector=tier+in+()"}
      - {get: "$maps?labelSelector=tier+in+(x,)"}
  - name: a label selector with a bad key
    steps: [{get: "$maps?labelSelector=-x=y", status: 400}]
  - name: a label selector with a bad value
    steps: [{get: "$maps?labelSelector=x=-y", status: 400}, {get: "$maps?labelSelector=x>y", status: 400}]
  - name: a label selector with a bad operator
    steps: [{get: "$maps?labelSelector=x+like+y", status: 400}, {get: "$maps?labelSelector=x===y", status: 400}]
  - name: a label selector with a bad set
    steps:
      - {get: "$maps?labelSelector=x+in+y", status: 400}
      - {get: "$maps?labelSelector=x+in+(y", status: 400}
      - {get: "$maps?labelSelector=x+in+(=", status: 400}
  - name: a label selector with stray tokens
    steps:
      - {get: "$maps?labelSelector=x,", status: 400}
      - {get: "$maps?labelSelector==x", status: 400}
      - {get: "$maps?labelSelector=x=y+z", status: 400}
      - {get: "$maps?labelSelector=!x=y", status: 400}
      - {get: "$maps?labelSelector=!", status: 400}
  - name: fields by name
    steps:
      - *a
      - *b
      - {get: "$maps?fieldSelector=metadata.name=a"}
      - {get: "$maps?fieldSelector=metadata.name==b"}
      - {get: "$maps?fieldSelector=metadata.name!=a"}
      - {get: "$maps?fieldSelector=metadata.name=none"}
  - name: fields by namespace
    steps: [*a, *b, {get: "/api/v1/configmaps?fieldSelector=metadata.namespace=$ns,metadata.name=a"}]
  - name: a field that cannot be selected
    steps: [{get: "$maps?fieldSelector=data.k=v", status: 400}]
  - name: a field of a group that cannot be selected
    steps: [{get: "$apps/deployments?fieldSelector=spec.replicas=1", status: 400}]
  - name: a field of a secret that cannot be selected
    steps: [{get: "$core/secrets?fieldSelector=data.k=v", status: 400}]
  - name: a malformed field selector
    steps:
      - {get: "$maps?fieldSelector=metadata.name", status: 400}
      - {get: "$maps?fieldSelector=metadata.name=a=b", status: 400}
      - {get: "$maps?fieldSelector=metadata.name=a%5Cb", status: 400}
