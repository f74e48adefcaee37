define:
  crds: /apis/apiextensions.k8s.io/v1/customresourcedefinitions
  api: ${ns}.example.com
  crd: $crds/widgets.$api
  widgets: /apis/$api/v1/namespaces/$ns/widgets
  names: {plural: widgets, kind: Widget, shortNames: [wd], categories: [things]}
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  v1:
    name: v1
    served: true
    storage: true
    schema: $schema
    subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}
  steps:
    - &define
      post: $crds
      body:
        metadata: {name: widgets.$api}
        spec:
          group: $api
          scope: Namespaced
          names: $names
          versions: [{name: v1beta1, served: true, storage: false, schema: $schema}, $v1]
    - &served {get: $widgets, until: {status: 200}}
    - &widget
      post: $widgets
      body: {apiVersion: $api/v1, kind: Widget, metadata: {name: w}, spec: {size: 1}, status: {size: 7}}
cases:
  - name: a definition is established
    steps:
      - *define
      - get: $crd
        until: {body.status.conditions.1.status: "True"}
        differs: &own {at: body.metadata.managedFields, why: own writes leave `managedFields` alone}
  - name: discovery
    steps: [*define, *served, {get: /apis/$api, until: {status: 200}}, {get: /apis/$api/v1, until: {status: 200}}]
  - name: create list and delete
    steps: [*define, *served, *widget, {get: $widgets}, {delete: $widgets/w}, {get: $widgets/w, status: 404}]
  - name: an update needs a version
    steps: [*define, *served, *widget, {put: $widgets/w, body: {apiVersion: $api/v1, kind: Widget, metadata: {name: w}}, status: 422}]
  - name: status and generation
    steps:
      - *define
      - *served
      - *widget
      - {patch: $widgets/w/status, body: {spec: {size: 5}, status: {size: 1}}}
      - {patch: $widgets/w, body: {spec: {size: 2}, status: {size: 9}}, sort: body.metadata.managedFields}
  - name: scale
    steps: [*define, *served, *widget, {get: $widgets/w/scale}, {patch: $widgets/w/scale, body: {spec: {replicas: 4}}}]
  - name: the fields of scale must have its types
    steps:
      - *define
      - *served
      - *widget
      - {patch: $widgets/w, body: {spec: {size: two}}, status: 422}
      - {patch: $widgets/w, body: {spec: {size: 1.5}}, status: 422}
      - {patch: $widgets/w/status, body: {status: {selector: {app: web}}}, status: 422}
  - name: another version shows the same objects
    steps: [*define, *served, *widget, {get: /apis/$api/v1beta1/namespaces/$ns/widgets/w}, {get: /apis/$api/v1beta1/widgets}]
  - name: unknown resources and versions
    steps: [*define, *served, {get: /apis/$api/v1/gadgets, status: 404}, {get: /apis/$api/v2/widgets, status: 404}]
  - name: a field that cannot be selected
    steps: [*define, *served, {get: "$widgets?fieldSelector=spec.size=1", status: 400}]
  - name: deleting the definition deletes its objects
    steps:
      - *define
      - *served
      - *widget
      - {delete: $crd, differs: *own}
      - {get: $crd, until: {status: 404}}
      - {get: $widgets, until: {status: 404}}
  - name: a name that does not fit
    steps: [{post: $crds, body: {metadata: {name: other.$api}, spec: {group: $api, scope: Cluster, names: $names, versions: [$v1]}}, status: 422}]
  - name: a group without a dot
    steps: [{post: $crds, body: {metadata: {name: widgets.$ns}, spec: {group: $ns, scope: Cluster, names: $names, versions: [$v1]}}, status: 422}]
  - name: an unknown scope
    steps: [{post: $crds, body: {metadata: {name: widgets.$api}, spec: {group: $api, scope: Global, names: $names, versions: [$v1]}}, status: 422}]
  - name: no schema
    steps:
      - post: $crds
        body: {metadata: {name: widgets.$api}, spec: {group: $api, scope: Cluster, names: $names, versions: [{name: v1, storage: true}]}}
        status: 422
