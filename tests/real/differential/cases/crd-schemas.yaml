define:
  api: ${ns}.example.com
  widgets: /apis/$api/v1/namespaces/$ns/widgets
  steps:
    - &define
      post: /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      body:
        metadata: {name: widgets.$api}
        spec:
          group: $api
          scope: Namespaced
          names: {plural: widgets, kind: Widget}
          versions:
            - name: v1
              served: true
              storage: true
              subresources: {status: {}}
              selectableFields: [{jsonPath: .spec.colour}]
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    status: {type: object, default: {}, properties: {seen: {type: integer, default: -1}}}
                    spec:
                      type: object
                      properties:
                        size: {type: integer, minimum: 1, maximum: 9, default: 3}
                        colour: {type: string, enum: [red, blue]}
                        note: {type: string, minLength: 2, nullable: true}
                        port: {x-kubernetes-int-or-string: true}
                        free: {type: object, x-kubernetes-preserve-unknown-fields: true}
                        counts: {type: object, additionalProperties: {type: number}}
                        parts:
                          type: array
                          minItems: 1
                          items:
                            type: object
                            required: [name]
                            properties: {name: {type: string}, spare: {type: boolean, default: false}}
    - &served {get: $widgets, until: {status: 200}}
    - &w {apiVersion: $api/v1, kind: Widget, metadata: {name: w}}
cases:
  - name: defaults are filled in
    steps: [*define, *served, {post: $widgets, body: {<<: *w, spec: {parts: [{name: a}]}}}]
  - name: a null is dropped unless it is allowed
    steps: [*define, *served, {post: $widgets, body: {<<: *w, spec: {size: null, colour: null, note: null}}}]
  - name: an unknown field is pruned with a warning
    steps: [*define, *served, {post: $widgets, body: {<<: *w, spec: {parts: [{name: a, odd: 1}], free: {odd: 1}}}}]
  - name: an unknown field is refused if strict
    steps: [*define, *served, {post: "$widgets?fieldValidation=Strict", body: {<<: *w, spec: {odd: 1}}, status: 400}]
  - name: an unknown field in a patch
    steps:
      - *define
      - *served
      - {post: $widgets, body: *w}
      - {patch: "$widgets/w?fieldValidation=Ignore", body: {spec: {odd: 1}}}
      - patch: $widgets/w?fieldValidation=Strict
        body: {odd: 1}
        status: 422
        mask: [body.message, body.details.causes.0.message]
  - name: good values of each type
    steps: [*define, *served, {post: $widgets, body: {<<: *w, spec: {port: http, counts: {a: 1, b: 1.5}, colour: red}}}]
  - name: a wrong type
    steps:
      - *define
      - *served
      - {post: $widgets, body: {<<: *w, spec: {size: big}}, status: 422}
      - {post: $widgets, body: {<<: *w, spec: {counts: {a: true}}}, status: 422}
      - {post: $widgets, body: {<<: *w, spec: {port: true}}, status: 422}
  - name: a missing field
    steps: [*define, *served, {post: $widgets, body: {<<: *w, spec: {parts: [{}]}}, status: 422}]
  - name: a value outside the enum
    steps: [*define, *served, {post: $widgets, body: {<<: *w, spec: {colour: green}}, status: 422}]
  - name: values out of bounds
    steps:
      - *define
      - *served
      - {post: $widgets, body: {<<: *w, spec: {size: 0}}, status: 422}
      - {post: $widgets, body: {<<: *w, spec: {size: 10}}, status: 422}
      - {post: $widgets, body: {<<: *w, spec: {note: é}}, status: 422}
      - {post: $widgets, body: {<<: *w, spec: {parts: []}}, status: 422}
  - name: a selectable field
    steps:
      - *define
      - *served
      - {post: $widgets, body: {<<: *w, spec: {colour: red}}}
      - {get: "$widgets?fieldSelector=spec.colour=red"}
      - {get: "$widgets?fieldSelector=spec.colour=blue"}
