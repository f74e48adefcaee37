define:
  maps: $core/configmaps
  a: {metadata: {name: a}, data: {k: v}}
  b: {metadata: {name: b}, data: {k: w}}
  held: {metadata: {name: a, finalizers: [example.com/hold]}}
cases:
  - name: create get and list
    steps: [{post: $maps, body: $a}, {get: $maps/a}, {get: $maps}]
  - name: an empty list
    steps: [{get: $maps}]
  - name: get a missing object
    steps: [{get: $maps/a, status: 404}]
  - name: get a missing object of a group
    steps: [{get: $apps/deployments/a, status: 404}]
  - name: create twice
    steps: [{post: $maps, body: $a}, {post: $maps, body: $a, status: 409}]
  - name: create with a generated name
    steps:
      - {post: $maps, body: {metadata: {generateName: web-}}, capture: {name: body.metadata.name}}
      - {get: $maps/$name}
  - name: a name wins over generateName
    steps: [{post: $maps, body: {metadata: {name: a, generateName: web-}}}]
  - name: a long generateName is cut
    steps:
      - post: $maps
        body: {metadata: {generateName: aaaaaaaaaabbbbbbbbbbccccccccccddddddddddeeeeeeeeeeffffffffffgggggggggg}}
  - name: create with a resourceVersion
    steps: [{post: $maps, body: {metadata: {name: a, resourceVersion: "5"}}, status: 500}]
  - name: create ignores what the server sets
    steps:
      - post: $maps
        body:
          metadata:
            name: a
            uid: mine
            selfLink: /x
            creationTimestamp: "2001-01-01T00:00:00Z"
            deletionTimestamp: "2001-01-01T00:00:00Z"
            deletionGracePeriodSeconds: 5
  - name: create in another namespace than the path
    steps: [{post: $maps, body: {metadata: {name: a, namespace: other}}, status: 400}]
  - name: create in a missing namespace
    steps: [{post: "/api/v1/namespaces/${ns}-none/configmaps", body: $a, status: 404}]
  - name: list in a missing namespace
    steps: [{get: "/api/v1/namespaces/${ns}-none/configmaps"}]
  - name: get in a missing namespace
    steps: [{get: "/api/v1/namespaces/${ns}-none/configmaps/a", status: 404}]
  - name: update in a missing namespace
    steps: [{put: "/api/v1/namespaces/${ns}-none/configmaps/a", body: $a, status: 404}]
  - name: patch in a missing namespace
    steps: [{patch: "/api/v1/namespaces/${ns}-none/configmaps/a", body: $a, status: 404}]
  - name: delete in a missing namespace
    steps: [{delete: "/api/v1/namespaces/${ns}-none/configmaps/a", status: 404}]
  - name: a cluster-wide object loses its namespace
    steps: [{post: /api/v1/namespaces, body: {metadata: {name: "${ns}-x", namespace: other}}}]
  - name: a dry-run create stores nothing
    steps: [{post: "$maps?dryRun=All", body: $a}, {get: $maps/a, status: 404}]
  - name: a dry-run create of an existing name
    steps: [{post: $maps, body: $a}, {post: "$maps?dryRun=All", body: $a, status: 409}]
  - name: a dry-run update stores nothing
    steps:
      - {post: $maps, body: $a}
      - {put: "$maps/a?dryRun=All", body: {metadata: {name: a}}}
      - {patch: "$maps/a?dryRun=All", body: {data: {k: x}}}
      - {get: $maps/a}
  - name: a dry-run delete removes nothing
    steps:
      - {post: $maps, body: $a}
      - {delete: "$maps/a?dryRun=All"}
      - {delete: $maps/a, body: {dryRun: [All]}}
      - {delete: "$maps?dryRun=All"}
      - {get: $maps/a}
  - name: a delete with a body ignores its query
    steps:
      - {post: $maps, body: $a}
      - {delete: "$maps/a?dryRun=All", body: {}}
      - {get: $maps/a, status: 404}
  - name: an unknown dryRun
    steps:
      - {post: "$maps?dryRun=Some", body: $a, status: 422}
      - {put: "$maps/a?dryRun=Some", body: $a, status: 422}
      - {patch: "$maps/a?dryRun=Some", body: $a, status: 422}
      - {delete: "$maps/a?dryRun=Some", status: 422}
  - name: an unknown fieldValidation
    steps: [{post: "$maps?fieldValidation=Loose", body: $a, status: 422}]
  - name: a fieldManager that is too long
    steps:
      - post: $maps?fieldManager=${ns}${ns}${ns}${ns}${ns}${ns}${ns}${ns}${ns}${ns}${ns}${ns}${ns}${ns}${ns}
        body: $a
        status: 422
  - name: the field manager comes from the user agent
    steps: [{post: $maps, body: $a, headers: {User-Agent: my-operator/v1.2 (linux)}}]
  - name: update without a resourceVersion
    steps: [{post: $maps, body: $a}, {put: $maps/a, body: {metadata: {name: a}, data: {n: m}}}]
  - name: update with the current and then a stale resourceVersion
    steps:
      - {post: $maps, body: $a, capture: {old: body.metadata.resourceVersion}}
      - {put: $maps/a, body: {metadata: {name: a, resourceVersion: $old}}}
      - {put: $maps/a, body: {metadata: {name: a, resourceVersion: $old}}, status: 409}
  - name: update with a malformed resourceVersion
    steps:
      - {post: $maps, body: $a}
      - {put: $maps/a, body: {metadata: {name: a, resourceVersion: soon}}, status: 500}
  - name: an update that changes nothing keeps the version
    steps:
      - {post: $maps, body: $a}
      - {put: $maps/a, body: $a}
      - {patch: $maps/a, body: {data: {k: v}}}
      - {patch: $maps/a, body: {}}
  - name: update a missing object
    steps: [{put: $maps/a, body: $a, status: 404}]
  - name: update under another name
    steps: [{put: $maps/a, body: $b, status: 400}]
  - name: update without a name
    steps: [{put: $maps/a, body: {}, status: 400}]
  - name: update in another namespace than the path
    steps: [{put: $maps/a, body: {metadata: {name: a, namespace: other}}, status: 400}]
  - name: update with another uid
    steps: [{post: $maps, body: $a}, {put: $maps/a, body: {metadata: {name: a, uid: other}}, status: 409}]
  - name: update cannot set the creation time or generation
    steps:
      - {post: $maps, body: $a}
      - {put: $maps/a, body: {metadata: {name: a, generation: 7, creationTimestamp: "2001-01-01T00:00:00Z"}}}
  - name: patch a missing object
    steps: [{patch: $maps/a, body: $a, status: 404}]
  - name: patch with a stale resourceVersion
    steps:
      - {post: $maps, body: $a, capture: {old: body.metadata.resourceVersion}}
      - {patch: $maps/a, body: {metadata: {resourceVersion: $old}, data: {k: x}}}
      - {patch: $maps/a, body: {metadata: {resourceVersion: $old}, data: {k: y}}, status: 409}
  - name: patch the name
    steps: [{post: $maps, body: $a}, {patch: $maps/a, body: {metadata: {name: b}}, status: 400}]
  - name: patch the namespace
    steps: [{post: $maps, body: $a}, {patch: $maps/a, body: {metadata: {namespace: b}}, status: 400}]
  - name: patch the uid
    steps:
      - {post: $maps, body: $a}
      - patch: $maps/a
        body: {metadata: {uid: b}}
        status: 422
        differs: &once {at: body.details.causes, why: Each cause is listed once}
  - name: force belongs to apply
    steps: [{post: $maps, body: $a}, {patch: "$maps/a?force=true", body: {}, status: 422}]
  - name: apply needs a field manager
    steps: [{patch: $maps/a, type: apply, body: $a, status: 422}]
  - name: apply creates and then updates
    steps:
      - {patch: "$maps/a?fieldManager=m", type: apply, body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}
      - {patch: "$maps/a?fieldManager=m", type: apply, body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}}
  - name: apply with a uid does not create
    steps:
      - patch: $maps/a?fieldManager=m
        type: apply
        body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, uid: x}}
        status: 409
  - name: apply under another name
    steps:
      - patch: $maps/a?fieldManager=m
        type: apply
        body: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}
        status: 400
  - name: delete
    steps: [{post: $maps, body: $a}, {delete: $maps/a}, {get: $maps/a, status: 404}, {delete: $maps/a, status: 404}]
  - name: a recreated object has a new uid
    steps: [{post: $maps, body: $a}, {delete: $maps/a}, {post: $maps, body: $a}]
  - name: delete with a uid precondition
    steps:
      - {post: $maps, body: $a, capture: {uid: body.metadata.uid}}
      - {delete: $maps/a, body: {preconditions: {uid: other}}, status: 409}
      - {delete: $maps/a, body: {preconditions: {uid: $uid}}}
  - name: delete with a version precondition
    steps:
      - {post: $maps, body: $a, capture: {new: body.metadata.resourceVersion}}
      - {delete: $maps/a, body: {preconditions: {resourceVersion: "1"}}, status: 409}
      - {delete: $maps/a, body: {preconditions: {resourceVersion: $new}}}
  - name: an unknown propagation policy
    steps: [{delete: $maps/a, body: {propagationPolicy: Sideways}, status: 422}]
  - name: two ways to say what happens to dependents
    steps: [{delete: $maps/a, body: {propagationPolicy: Orphan, orphanDependents: true}, status: 422}]
  - name: a foreground delete adds its finalizer
    steps: [{post: $maps, body: $a}, {delete: "$maps/a?propagationPolicy=Foreground"}, {get: $maps/a}]
  - name: an orphaning delete adds its finalizer
    steps: [{post: $maps, body: $a}, {delete: $maps/a, body: {orphanDependents: true}}]
  - name: a later policy replaces an earlier one
    steps:
      - {post: $maps, body: $a}
      - {delete: $maps/a, body: {propagationPolicy: Orphan}}
      - {delete: $maps/a, body: {propagationPolicy: Foreground}}
      - {delete: $maps/a, body: {propagationPolicy: Background}}
      - {get: $maps/a, status: 404}
  - name: a finalizer holds an object until it is removed
    steps:
      - {post: $maps, body: $held}
      - {delete: $maps/a}
      - {delete: $maps/a}
      - {patch: $maps/a, body: {data: {k: v}}}
      - {patch: $maps/a, body: {metadata: {finalizers: null}}}
      - {get: $maps/a, status: 404}
  - name: a held delete that does not orphan is accepted
    steps: [{post: $maps, body: $held}, {delete: $maps/a, body: {orphanDependents: false}}]
  - name: create over a terminating object
    steps: [{post: $maps, body: $held}, {delete: $maps/a}, {post: $maps, body: $a, status: 409}]
  - name: a terminating object takes no new finalizer
    steps:
      - {post: $maps, body: $held}
      - {delete: $maps/a}
      - {patch: $maps/a, body: {metadata: {finalizers: [example.com/hold, example.com/more]}}, status: 422, differs: *once}
  - name: an update cannot end termination
    steps: [{post: $maps, body: $held}, {delete: $maps/a}, {put: $maps/a, body: $held}]
  - name: an update cannot start termination
    steps:
      - {post: $maps, body: $a}
      - {patch: $maps/a, body: {metadata: {deletionTimestamp: "2001-01-01T00:00:00Z"}}, status: 422, differs: *once}
  - name: delete a collection
    steps: [{post: $maps, body: $a}, {post: $maps, body: $b}, {delete: $maps}, {get: $maps}]
  - name: delete a collection by label
    steps:
      - {post: $maps, body: {metadata: {name: a, labels: {x: y}}}}
      - {post: $maps, body: $b}
      - {delete: "$maps?labelSelector=x"}
      - {get: $maps}
  - name: delete a collection with finalizers
    steps: [{post: $maps, body: $held}, {delete: $maps}, {get: $maps}]
  - name: delete an empty collection
    steps: [{delete: $maps}]
