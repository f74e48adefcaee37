controllers: true
define:
  maps: $core/configmaps
  owner: {apiVersion: v1, kind: ConfigMap, name: owner}
  steps:
    - &owner {post: $maps, body: {metadata: {name: owner}}, capture: {uid: body.metadata.uid}}
    - &child
      post: $maps
      body: {metadata: {name: child, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: $uid}]}}
    - &blocker
      post: $maps
      body:
        metadata:
          name: child
          finalizers: [example.com/hold]
          ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: $uid, blockOwnerDeletion: true}]
cases:
  - name: a namespace gets its default account
    steps: [{get: $core/serviceaccounts/default, until: {status: 200}}]
  - name: the default account comes back
    steps:
      - {get: $core/serviceaccounts/default, until: {status: 200}}
      - {delete: $core/serviceaccounts/default}
      - {get: $core/serviceaccounts/default, until: {status: 200}}
  - name: a pod needs its account
    steps:
      - post: $core/pods
        body: {metadata: {name: p}, spec: {serviceAccountName: none, containers: [{name: c, image: i}]}}
        status: 403
  - name: a deleted namespace takes its content along
    steps: [*owner, {delete: $core}, {get: $core, until: {status: 404}}, {get: $maps/owner, status: 404}]
  - name: dependents follow their owner
    steps: [*owner, *child, {delete: $maps/owner}, {get: $maps/child, until: {status: 404}}]
  - name: a dependent of a lost owner goes
    steps: [*owner, {delete: $maps/owner}, *child, {get: $maps/child, until: {status: 404}}]
  - name: a foreground delete waits for a blocking dependent
    steps:
      - *owner
      - *blocker
      - {get: $core/serviceaccounts/default, until: {status: 200}}
      - {delete: "$maps/owner?propagationPolicy=Foreground"}
      - {get: $maps/child, until: {body.metadata.deletionGracePeriodSeconds: 0}}
      - {get: $maps/owner}
      - {patch: $maps/child, body: {metadata: {finalizers: null}}}
      - {get: $maps/owner, until: {status: 404}}
  - name: orphans stay
    steps:
      - *owner
      - *child
      - {delete: "$maps/owner?propagationPolicy=Orphan"}
      - {get: $maps/owner, until: {status: 404}}
      - get: $maps/child
        differs: {at: body.metadata.managedFields, why: own writes leave `managedFields` alone}
