define:
  definitions: /apis/apiextensions.k8s.io/v1/customresourcedefinitions
  widgets: /apis/$ns.example.com/v1/namespaces/$ns/widgets
  widget: &widget {apiVersion: $ns.example.com/v1, kind: Widget, metadata: {name: w}}
  definition:
    metadata: {name: widgets.$ns.example.com}
    spec:
      group: $ns.example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns:
            - {name: Size, type: integer, jsonPath: .spec.free.size}
            - {name: Port, type: string, jsonPath: '.spec.ports[?(@.name=="web")].number', priority: 1}
            - {name: First, type: string, jsonPath: ".spec.tags[0]", description: The first tag.}
            - {name: Tags, type: string, jsonPath: .spec.tags}
            - {name: Team, type: string, jsonPath: .metadata.labels.example\.com/team}
            - {name: Absent, type: boolean, jsonPath: .spec.absent}
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, x-kubernetes-preserve-unknown-fields: true}
                spec:
                  type: object
                  properties:
                    free: {type: object, x-kubernetes-preserve-unknown-fields: true}
                    whole: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string}}
                    tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                    ports:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties: {name: {type: string}, number: {type: integer}}
  full: &full
    <<: *widget
    metadata: {name: w, labels: {example.com/team: a}}
    spec:
      free: {size: 3, deep: {list: [1, 2]}}
      whole: {a: b}
      tags: [x, y]
      ports: [{name: admin, number: 81}, {name: web, number: 80}]
cases:
  - name: a create owns by the schema
    steps:
      # The definition's own reply depends on how soon it is accepted, and is compared elsewhere.
      - &defined {post: $definitions, body: $definition, mask: body}
      - &served {get: $widgets, until: {status: 200}, mask: body}
      - {post: $widgets, body: $full}
  - name: emptying a list and applying that again
    steps:
      - *defined
      - *served
      - {patch: "$widgets/w?fieldManager=a", type: apply, body: {<<: *widget, spec: {tags: [x], ports: [{name: web}]}}}
      - &emptied {patch: "$widgets/w?fieldManager=a", type: apply, body: {<<: *widget, spec: {tags: [x], ports: []}}}
      - *emptied
  - name: appliers merge by the schema
    steps:
      - *defined
      - *served
      - {patch: "$widgets/w?fieldManager=a", type: apply, body: $full}
      - {patch: "$widgets/w?fieldManager=b", type: apply, body: {<<: *widget, spec: {whole: {c: d}, free: {deep: {list: [3]}}, ports: [{name: web, number: 8}]}}, status: 409}
      - {patch: "$widgets/w?fieldManager=b", type: apply, body: {<<: *widget, spec: {tags: [z], free: {more: 1}, ports: [{name: db}]}}}
      - {patch: "$widgets/w?fieldManager=a", type: apply, body: $widget}
  - name: an applier empties its spec
    steps:
      - *defined
      - *served
      - {patch: "$widgets/w?fieldManager=a", type: apply, body: $full}
      - {patch: "$widgets/w?fieldManager=a", type: apply, body: {<<: *widget, spec: {tags: [y]}}}
      - {patch: "$widgets/w?fieldManager=a", type: apply, body: $widget}
  - name: ownership of the status
    steps:
      - *defined
      - *served
      - {post: "$widgets?fieldManager=a", body: {<<: *widget, spec: {tags: [x]}, status: {lost: 1}}}
      - {patch: "$widgets/w/status?fieldManager=b", body: {metadata: {labels: {a: b}}, status: {ready: true}}}
  - name: media types
    steps:
      - *defined
      - *served
      - {post: $widgets, body: $widget}
      - {patch: $widgets/w, type: strategic, body: {}, status: 415}
      - {post: $widgets, type: text/plain, raw: k8s, status: 415}
  - name: a protobuf body
    steps:
      - *defined
      - *served
      - post: $widgets
        type: protobuf
        base64: azhzAAoiChh0MGQwNmI0YjAuZXhhbXBsZS5jb20vdjESBldpZGdldBIFCgMKAXcaACIA
        status: closed
        differs: {at: [status, type, body], why: The real server panics and closes the connection}
      - {get: $widgets/w, status: 404}
      - {post: $widgets, body: $widget}
      - {delete: $widgets/w, type: protobuf, base64: azhzAAoTCgJ2MRINRGVsZXRlT3B0aW9ucxIAGgAiAA==}
  - name: the body must name its type
    steps:
      - *defined
      - *served
      - {post: $widgets, raw: '{"metadata":{"name":"w"}}', status: 400}
      - {post: $widgets, body: {<<: *widget, apiVersion: $ns.example.com/v2}, status: 400}
      - {post: $widgets, body: {<<: *widget, metadata: {name: 3}}, status: 400}
      - {post: $widgets, body: {<<: *widget, metadata: 3}, status: 400}
      - {post: $widgets, body: {kind: Widget, metadata: {name: w}}, status: 400}
      - {post: $widgets, body: {<<: *widget, kind: Gadget}, status: 422}
  - name: printer columns
    steps:
      - *defined
      - *served
      - {post: $widgets, body: $full}
      - get: $widgets?includeObject=None
        headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
        differs: {at: body.columnDefinitions.0.description, why: Built-in columns have no description}
