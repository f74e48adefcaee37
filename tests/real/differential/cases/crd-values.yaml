# What a CRD's schema does to its objects. Each refused body has one wrong field, since the real
# server lists several in no fixed order.
define:
  api: ${ns}.example.com
  crds: /apis/apiextensions.k8s.io/v1/customresourcedefinitions
  widgets: /apis/$api/v1/namespaces/$ns/widgets
  steps:
    - &define
      post: $crds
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
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    metadata: {type: object, properties: {name: {type: string, maxLength: 5}}}
                    word: {type: string, pattern: '^[\w-.]+$', maxLength: 8}
                    odd: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: true}
                    step: {type: number, multipleOf: 2.5, maximum: 1000000}
                    big: {type: number}
                    level: {type: integer, enum: [1, 2]}
                    maybe: {type: string, nullable: true, enum: [a]}
                    listed: {type: string, nullable: true, enum: [a, null]}
                    cents: {type: number, multipleOf: 0.01}
                    huge: {type: integer, maximum: 9007199254740992, multipleOf: 3}
                    blob: {type: string, format: byte, x-kubernetes-validations: [{rule: size(self) > 0}]}
                    few: {type: array, maxItems: 1, items: {type: string}}
                    pairs: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: string}}
                    closed: {type: object, additionalProperties: false}
                    open: {type: object, additionalProperties: true}
                    loose:
                      x-kubernetes-preserve-unknown-fields: true
                      properties: {strict: {type: object, properties: {a: {type: integer}}}}
                    filled: {type: array, items: {type: integer, default: 5}}
                    amount:
                      x-kubernetes-int-or-string: true
                      anyOf: [{type: integer}, {type: string}]
                      pattern: ^[0-9]+%$
                    one: &choice
                      type: object
                      properties: {a: {type: integer}, b: {type: integer}}
                      oneOf: [{required: [a]}, {required: [b]}]
                    any:
                      type: object
                      properties: {a: {type: integer}, b: {type: integer}}
                      anyOf: [{required: [a]}, {properties: {b: {minimum: 5}}}]
                    all: {type: integer, allOf: [{minimum: 1}, {multipleOf: 2}]}
                    never: {type: string, not: {enum: [a]}}
                    set: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                    ports:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [port, protocol]
                      items:
                        type: object
                        required: [port]
                        properties: {port: {type: integer}, protocol: {type: string, default: TCP}}
                    routes:
                      type: array
                      items:
                        type: object
                        properties:
                          hosts: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                          headers:
                            type: array
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys: [name]
                            items: {type: object, required: [name], properties: {name: {type: string}, to: {type: string}}}
                    mode: {type: string, default: plain}
                    inner:
                      type: object
                      x-kubernetes-embedded-resource: true
                      properties: {spec: {type: object}}
    - &served {get: $widgets, until: {status: 200}}
    - &w {apiVersion: $api/v1, kind: Widget, metadata: {name: w}}
    - &try {post: "$widgets?dryRun=All", mask: body.metadata.uid}
    - &bad {post: $widgets, status: 422}
    - &apply {patch: "$widgets/w?fieldManager=m", type: apply}
    - &pod {apiVersion: v1, kind: Pod}
cases:
  - name: strings and numbers
    steps:
      - *define
      - *served
      - {<<: *try, body: {<<: *w, word: a-b.c, odd: 8, step: 7.5, level: 2.0, amount: 5%}}
      - {<<: *bad, body: {<<: *w, word: a b}}
      - {<<: *bad, body: {<<: *w, word: a b c d e f}}
      - {<<: *bad, body: {<<: *w, odd: 0}}
      - {<<: *bad, body: {<<: *w, odd: 9}}
      - {<<: *bad, body: {<<: *w, odd: 1.5}}
      - {<<: *bad, body: {<<: *w, step: 1.5}}
      - {<<: *bad, body: {<<: *w, step: 1000002.5}}
      - {<<: *bad, body: {<<: *w, level: 3}}
      - {<<: *bad, body: {<<: *w, level: a}}
      - {<<: *bad, body: {<<: *w, maybe: null}}
      - {<<: *bad, body: {<<: *w, amount: five}}
      - {<<: *bad, body: {<<: *w, amount: true}}
      - {<<: *bad, body: {<<: *w, metadata: {name: too-long}}}
      - {<<: *try, body: {<<: *w, big: 18446744073709551616}, mask: [body.big, body.metadata.uid]}
  - name: values that JSON Schema would judge otherwise
    steps:
      - *define
      - *served
      - {<<: *try, body: {<<: *w, listed: a, cents: 0.07, huge: 9007199254740990, blob: YQ==}}
      - {<<: *bad, body: {<<: *w, listed: null}}
      - {<<: *bad, body: {<<: *w, cents: 19.99}}
      - {<<: *bad, body: {<<: *w, cents: 1}}
      - {<<: *bad, body: {<<: *w, huge: 9007199254740991}}
      - {<<: *bad, body: {<<: *w, huge: 9007199254740993}}
      - {<<: *bad, body: {<<: *w, blob: YQ+/}}
  - name: sizes of lists and maps
    steps:
      - *define
      - *served
      - {<<: *bad, body: {<<: *w, few: [a, b]}}
      - {<<: *bad, body: {<<: *w, few: [null]}}
      - {<<: *bad, body: {<<: *w, pairs: {}}}
      - {<<: *bad, body: {<<: *w, pairs: {a: a, b: b, c: c}}}
      - {<<: *bad, body: {<<: *w, closed: {a: 1}}}
  - name: pruning and defaults at depth
    steps:
      - *define
      - *served
      - {<<: *try, body: {<<: *w, open: {a: 1, b: {c: 1}, d: [{e: 1}], f: null}, z: 1, odd2: 1}}
      - {<<: *try, body: {<<: *w, loose: {x: {y: 1.0}, strict: {a: 1, b: 2}}}}
      - {<<: *try, body: {<<: *w, filled: [1, null], pairs: {a: a, b: null}}}
  - name: combinations
    steps:
      - *define
      - *served
      - {<<: *try, body: {<<: *w, one: {a: 1}, any: {b: 5}, all: 2, never: b}}
      - {<<: *bad, body: {<<: *w, one: {}}}
      - {<<: *bad, body: {<<: *w, one: {a: 1, b: 1}}}
      - {<<: *bad, body: {<<: *w, any: {b: 1}}}
      - {<<: *bad, body: {<<: *w, all: 1}}
      - {<<: *bad, body: {<<: *w, all: -1}}
      - {<<: *bad, body: {<<: *w, never: a}}
  - name: repeats in lists
    steps:
      - *define
      - *served
      - {<<: *try, body: {<<: *w, set: [a, b], ports: [{port: 1}, {port: 1, protocol: UDP}]}}
      - {<<: *bad, body: {<<: *w, set: [a, b, a, a, b]}}
      - {<<: *bad, body: {<<: *w, ports: [{port: 1}, {port: 1, protocol: TCP}]}}
      - {<<: *bad, body: {<<: *w, ports: [1]}}
  - name: embedded resources
    steps:
      - *define
      - *served
      - {<<: *try, body: {<<: *w, inner: {<<: *pod, metadata: {name: A, odd: 1, labels: {}}}}}
      - {<<: *try, body: {<<: *w, inner: {<<: *pod, other: 1}}}
      - {<<: *bad, body: {<<: *w, inner: {}}}
      - {<<: *bad, body: {<<: *w, inner: {apiVersion: a/b/c, kind: Pod}}}
      - {<<: *bad, body: {<<: *w, inner: {apiVersion: v1, kind: a b}}}
      - {<<: *bad, body: {<<: *w, inner: {<<: *pod, metadata: {name: a/b}}}}
      - {<<: *bad, body: {<<: *w, inner: {<<: *pod, metadata: {labels: {a: "-"}}}}}
      - {<<: *bad, body: {<<: *w, inner: {apiVersion: v1, kind: 1}}, status: 400}
  - name: an apply must fit the schema before it is merged
    steps:
      - *define
      - *served
      - {<<: *apply, body: {<<: *w, other: 1}, status: 500}
      - {<<: *apply, body: {<<: *w, ports: [{port: 1, protocol: TCP, other: 1}]}, status: 500}
      - {<<: *apply, body: {<<: *w, word: 1}, status: 500}
      - {<<: *apply, body: {<<: *w, odd: a}, status: 500}
      - {<<: *apply, body: {<<: *w, few: a}, status: 500}
      - {<<: *apply, body: {<<: *w, few: [1]}, status: 500}
      - {<<: *apply, body: {<<: *w, word: a, loose: {other: 1}, inner: *pod}}
  - name: an apply checks keys inside an atomic list too
    steps:
      - *define
      - *served
      - {<<: *apply, body: {<<: *w, routes: [{hosts: [a, a]}]}, status: 500}
      - {<<: *apply, body: {<<: *w, routes: [{}, {headers: [{name: a}, {name: a}]}]}, status: 500}
      - {<<: *apply, body: {<<: *w, routes: [{headers: [{to: a}]}]}, status: 500}
      - {<<: *apply, body: {<<: *w, routes: [{headers: [1]}]}, status: 500}
      - {<<: *apply, body: {<<: *w, ports: [1]}, status: 500}
      - {<<: *apply, body: {<<: *w, ports: [{port: 1, other: 1}]}, status: 500}
      - {<<: *apply, body: {<<: *w, routes: [{hosts: [a], headers: [{name: a}]}, {hosts: [a]}]}}
  - name: an apply does not drop nulls
    steps:
      - *define
      - *served
      - {<<: *apply, body: {<<: *w, word: null}, status: 422}
      - {<<: *apply, body: {<<: *w, few: null}, status: 422}
      - {<<: *apply, body: {<<: *w, one: null}, status: 422}
      - {<<: *apply, body: {<<: *w, pairs: {a: null}}, status: 422}
      - {<<: *apply, body: {<<: *w, routes: [{hosts: null}]}, status: 422}
      - {<<: *apply, patch: "$widgets/w?fieldManager=m&dryRun=All", body: {<<: *w, loose: null}, mask: body.metadata}
      - {<<: *apply, body: {<<: *w, mode: null, word: a, few: [a], loose: {x: null}}}
      - {<<: *apply, body: {<<: *w, mode: null, word: a, few: null, loose: {x: null}}, status: 422}
  - name: a subresource that the CRD lacks
    steps:
      - *define
      - *served
      - {post: $widgets, body: *w}
      - {get: $widgets/w/status, status: 404}
      - {patch: $widgets/w/scale, body: {}, status: 404}
  - name: a new finalizer without a domain gets a warning
    steps:
      - *define
      - *served
      - {post: $widgets, body: {<<: *w, metadata: {name: w, finalizers: [mine]}}}
      - {patch: $widgets/w, body: {metadata: {finalizers: [mine, a.example, a.example/b]}}}
