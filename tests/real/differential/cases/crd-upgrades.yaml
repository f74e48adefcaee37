# CEL rules on updates, and what happens to stored objects when their CRD changes.
define:
  api: ${ns}.example.com
  crds: /apis/apiextensions.k8s.io/v1/customresourcedefinitions
  widgets: /apis/$api/v1/namespaces/$ns/widgets
  widgets2: /apis/$api/v2/namespaces/$ns/widgets
  spec: /spec/versions/0/schema/openAPIV3Schema/properties/spec
  steps:
    - &v1
      name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}
      selectableFields: [{jsonPath: .spec.colour}, {jsonPath: .spec.size}, {jsonPath: .spec.lit}]
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - {rule: "self.metadata.name != 'banned'", fieldPath: .spec}
          properties:
            status:
              type: object
              properties: {size: {type: integer, maximum: 9}}
              x-kubernetes-validations: [{rule: self.size >= oldSelf.size, message: may only grow}]
            spec:
              type: object
              x-kubernetes-validations:
                - rule: "!has(self.size) || self.size != 13"
                  messageExpression: "'%d is unlucky'.format([self.size])"
                  reason: FieldValueForbidden
                  fieldPath: .size
                - {rule: "self.?size.orValue(0) != 14", messageExpression: self.note, message: fallback}
                - {rule: "self.?size.orValue(0) != 15", reason: FieldValueRequired, fieldPath: ".tags['a.b']"}
                - {rule: "self.?size.orValue(0) != 16", reason: FieldValueDuplicate}
              properties:
                size: {type: integer}
                lit: {type: boolean}
                colour: {type: string}
                note: {type: string}
                id: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
                start:
                  type: integer
                  x-kubernetes-validations: [{rule: oldSelf.hasValue() || self == 0, optionalOldSelf: true}]
                tags:
                  type: object
                  additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}
                plain: {type: array, items: {type: integer}}
                heavy:
                  type: array
                  maxItems: 10
                  items: {type: integer}
                  x-kubernetes-validations:
                    - rule: self.all(a, self.all(b, self.all(c, self.all(d, self.all(e, self.all(f, a == f))))))
                parts:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  maxItems: 5
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
    - &spec {group: $api, scope: Namespaced, names: {plural: widgets, kind: Widget}}
    - &define {post: $crds, body: {metadata: {name: widgets.$api}, spec: {<<: *spec, versions: [*v1]}}}
    - &served {get: $widgets, until: {status: 200}}
    - &w {apiVersion: $api/v1, kind: Widget, metadata: {name: w}}
    - &bad {post: $widgets, status: 422}
    - &upgrade {patch: "$crds/widgets.$api", type: json-patch, mask: body}
    - &mark {op: add, path: $spec/properties/upgraded, value: {type: boolean, default: true}}
    - &upgraded {get: $widgets/w, until: {body.spec.upgraded: true}}
cases:
  - name: the message and the reason and the field of a rule
    steps:
      - *define
      - *served
      - {<<: *bad, body: {<<: *w, metadata: {name: banned}}}
      - {<<: *bad, body: {<<: *w, spec: {size: 13}}}
      - {<<: *bad, body: {<<: *w, spec: {size: 14}}}
      - {<<: *bad, body: {<<: *w, spec: {size: 14, note: " from the object "}}}
      - {<<: *bad, body: {<<: *w, spec: {size: 14, note: "two\nlines"}}}
      - {<<: *bad, body: {<<: *w, spec: {size: 15}}}
      - {<<: *bad, body: {<<: *w, spec: {size: 16}}}
      - {<<: *bad, body: {<<: *w, spec: {tags: {a: 0}}}}
  - name: a wrong type keeps the rules from running
    steps: [*define, *served, {<<: *bad, body: {<<: *w, spec: {size: 13, lit: 1}}}]
  - name: a rule that costs too much
    steps:
      - *define
      - *served
      - {post: $widgets, body: {<<: *w, spec: {heavy: [1, 1, 1, 1]}}}
      - {patch: $widgets/w, body: {spec: {heavy: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}}, status: 422}
  - name: rules that compare with the old value
    steps:
      - *define
      - *served
      - {<<: *bad, body: {<<: *w, spec: {start: 1}}}
      - {post: $widgets, body: {<<: *w, spec: {start: 0, parts: [{name: a, size: 2}, {name: b, size: 5}]}}}
      - {patch: $widgets/w, body: {spec: {id: a, start: 1}}}
      - {patch: $widgets/w, body: {spec: {id: b}}, status: 422}
      - {patch: $widgets/w, body: {spec: {parts: [{name: b, size: 5}, {name: a, size: 3}, {name: c, size: 0}]}}}
      - {patch: $widgets/w, body: {spec: {parts: [{name: b, size: 4}]}}, status: 422}
  - name: the status and the scale are checked
    steps:
      - *define
      - *served
      - {<<: *bad, body: {<<: *w, spec: {size: -1}}}
      - {post: $widgets, body: {<<: *w, spec: {size: 1}}}
      - {patch: $widgets/w/status, body: {status: {size: 10}}, status: 422}
      - {patch: $widgets/w/status, body: {status: {size: 5}}}
      - {patch: $widgets/w/status, body: {status: {size: 4}}, status: 422}
      - {patch: $widgets/w/scale, body: {spec: {replicas: 13}}, status: 422}
  - name: selectable fields of each type
    steps:
      - *define
      - *served
      - {post: $widgets, body: {<<: *w, spec: {size: 2, lit: true}}}
      - {get: "$widgets?fieldSelector=spec.size=2,spec.lit=true,spec.colour="}
      - {get: "$widgets?fieldSelector=spec.size!=2"}
      - {get: "$widgets?fieldSelector=spec.note=a", status: 400}
  - name: reads follow a new schema
    steps:
      - *define
      - *served
      - {post: $widgets, body: {<<: *w, metadata: {name: w, finalizers: [a.b/c]}, spec: {plain: [1]}}}
      - <<: *upgrade
        body:
          - {op: remove, path: $spec/properties/plain}
          - {op: add, path: $spec/properties/colour/default, value: red}
          - *mark
      - *upgraded
      - {get: "$widgets?fieldSelector=spec.colour=red"}
      - {watch: $widgets, events: 1}
      - {delete: $widgets/w}
      - {patch: $widgets/w, body: {metadata: {labels: {a: b}}}, mask: body.metadata.managedFields}
  - name: a stricter schema spares what does not change
    steps:
      - *define
      - *served
      - post: $widgets
        body: {<<: *w, spec: {note: long, size: 3, plain: [7], parts: [{name: a, size: 7}]}}
      - <<: *upgrade
        body:
          - {op: add, path: $spec/properties/note/maxLength, value: 2}
          - {op: add, path: $spec/properties/plain/items/maximum, value: 5}
          - {op: add, path: $spec/properties/parts/items/properties/size/maximum, value: 5}
          - {op: add, path: $spec/properties/size/x-kubernetes-validations, value: [{rule: self < 2}]}
          - *mark
      - *upgraded
      - {patch: $widgets/w, body: {spec: {colour: red}}}
      - {patch: $widgets/w, body: {spec: {parts: [{name: b}, {name: a, size: 7}]}}}
      - {patch: $widgets/w, body: {spec: {note: longer}}, status: 422}
      - {patch: $widgets/w, body: {spec: {plain: [7, 1]}}, status: 422}
      - {patch: $widgets/w, body: {spec: {size: 4}}, status: 422}
  - name: a null in an apply counts only where the endpoint writes
    steps:
      - *define
      - *served
      - {patch: "$widgets/w?fieldManager=a", type: apply, body: {<<: *w, spec: {size: 1}, status: {size: null}}}
      - {patch: "$widgets/w/status?fieldManager=b", type: apply, body: {<<: *w, status: {size: null}}, status: 422}
      - {patch: "$widgets/w/status?fieldManager=b", type: apply, body: {<<: *w, spec: {note: null}, status: {size: 1}}}
  - name: what counts as unchanged
    steps:
      - *define
      - *served
      - <<: *upgrade
        body: [{op: add, path: $spec/properties/loose, value: {type: object, x-kubernetes-preserve-unknown-fields: true}}]
      - {post: "$widgets?fieldValidation=Strict", body: {<<: *w, spec: {loose: {a: 1}, parts: [{name: a}, {name: b}]}}, until: {status: 201}, mask: body}
      - <<: *upgrade
        body:
          - {op: add, path: $spec/properties/parts/minItems, value: 3}
          - {op: add, path: $spec/properties/loose/minProperties, value: 2}
          - {op: add, path: $spec/properties/note/format, value: prose}
          - *mark
      - {<<: *upgraded, mask: body}
      - {patch: $widgets/w, body: {spec: {colour: red}}, status: 422}
      - {patch: $widgets/w, body: {spec: {loose: null, parts: [{name: b}, {name: a}]}}}
      - {<<: *upgrade, body: [{op: add, path: $spec/properties/colour/format, value: prose}]}
  - name: each version shows what its schema knows
    steps:
      - post: $crds
        body:
          metadata: {name: widgets.$api}
          spec:
            <<: *spec
            versions:
              - name: v1
                served: true
                storage: true
                deprecated: true
                schema:
                  openAPIV3Schema:
                    type: object
                    properties: {a: {type: integer, default: 1}, both: {type: integer, default: 1}}
              - name: v2
                served: true
                schema:
                  openAPIV3Schema:
                    type: object
                    properties: {b: {type: integer, default: 2}, both: {type: integer}}
      - *served
      - {post: $widgets2, body: {<<: *w, apiVersion: $api/v2, b: 3}, mask: body.metadata.managedFields}
      - {get: $widgets/w, mask: body.metadata.managedFields}
      - {get: $widgets2, mask: body.items.*.metadata.managedFields}
      - {patch: "$crds/widgets.$api", type: json-patch, status: 422, body: [{op: remove, path: /spec/versions/0}, {op: add, path: /spec/versions/0/storage, value: true}]}
  - name: a name that another CRD has
    steps:
      - *define
      - *served
      - post: $crds
        body:
          metadata: {name: gadgets.$api}
          spec: {<<: *spec, names: {plural: gadgets, kind: Gadget, shortNames: [widget]}, versions: [*v1]}
      - {get: "$crds/gadgets.$api", until: {body.status.conditions.0.status: "False"}, mask: body.metadata}
      - {get: /apis/$api/v1/gadgets, status: 404}
      - {delete: "$crds/widgets.$api", mask: body}
      - {get: /apis/$api/v1/gadgets, until: {status: 200}}
