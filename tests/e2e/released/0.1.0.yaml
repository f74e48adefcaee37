# The scenarios that 0.1.0 had built in or showed in its manual. Never edit them.
faults:
  - match: elbv2.CreateTargetGroup
    lag: {from: elbv2.AddTags, calls: 1}
---
aws:
  region: eu-west-1   # default us-east-1; given to the client, and used by given
  quotas: false       # default true
  page_size: 2        # default 400; a page is never longer, whatever the client asks for
---
given:
  - call: elbv2.CreateLoadBalancer
    with: {Name: edge, Type: network, Subnets: subnet-1, Tags: {team: platform}}
  - call: elbv2.CreateTargetGroup
    with: {Name: api, Protocol: TCP, Port: 6443, VpcId: vpc-1, TargetType: ip}
  - call: elbv2.CreateListener
    with:
      LoadBalancerArn: edge
      Protocol: TCP
      Port: 6443
      DefaultActions: {Type: forward, TargetGroupArn: api}
---
faults:
  - match: elbv2.CreateTargetGroup
    lag: {from: elbv2.DescribeTargetGroups, after: 1, calls: 1}
---
faults:
  - match: elbv2.CreateTargetGroup
    reply: {error: InternalFailure, commit: true}
  - match: elbv2.CreateTargetGroup
    duplicate: true
    reply: {error: duplicate}
---
faults:
  - match: elbv2.DeleteLoadBalancer
    lag: {from: references, calls: 1}
expect:
  - {leftover: "elbv2.*", total: 0}
---
faults:
  - match: elbv2.DeregisterTargets
    settle: {calls: 1}
---
faults:
  - {name: --lag, match: "*", effect: write, times: always, optional: true, lag: {for: 2s}}
  - name: --conflict-on-duplicate
    match: "*"
    effect: create
    duplicate: true
    times: always
    optional: true
    reply: {error: duplicate}
---
faults:
  - match: k8s.rolebindings.create
    reply: {error: InternalError, commit: true, headers: {Retry-After: "0"}}
---
faults:
  - match: k8s.rolebindings.create
    lag: {from: k8s.rolebindings.get, calls: 1}
---
k8s:
  users:
    - bob
    - {name: alice, groups: [developers], token: let-me-in}
given:
  - call: k8s.rolebindings.create
    with:
      metadata: {namespace: default, name: developers-view}
      roleRef: {kind: ClusterRole, name: view}
      subjects: [{kind: Group, name: developers}]
---
faults:
  - match: k8s.rolebindings.delete
    lag: {from: authorizer, calls: 1}
---
faults:
  - match: [k8s.clusterroles.update, k8s.clusterroles.patch]
    object: my-controller
    settle: {for: 2s}
---
k8s:
  resources:
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ServiceInstance
      plural: serviceinstances
      subresources: [status, reference]
    - {group: example.com, version: v1, kind: Widget, plural: widgets, crd: true}
faults:
  - match: k8s.serviceinstances/status.update
    where: {status.asyncOpInProgress: true}
    lag: {from: watch, for: 500ms}
  - match: k8s.widgets.create
    reply: {error: Conflict}
---
osb:
  retry_after: 2s
  catalog:
    services:
      - id: postgres-id
        name: postgres
        description: A database.
        bindable: true
        bindings_retrievable: true
        plans:
          - id: small-id
            name: small
            description: One core.
            raceway: {mode: async, credentials: {uri: "postgres://localhost/test"}}
            schemas:
              service_instance:
                create:
                  parameters:
                    $schema: http://json-schema.org/draft-04/schema#
                    properties: {storage_gb: {type: integer, maximum: 100}}
given:
  - call: osb.provision
    with: {instance_id: orders, plan: small, parameters: {storage_gb: 10}}
  - call: osb.bind
    with: {instance_id: orders, binding_id: web}
---
expect:
  - {finding: "osb.*", level: breach}
  - {finding: osb.orphan}
---
description: The cleanup after a lost answer is refused, since the provision is still running.
source: https://github.com/cloudfoundry/cloud_controller_ng/issues/1091
faults:
  - match: osb.provision
    hold: {at: after, until: {match: osb.deprovision, object: same}}
  - match: osb.provision
    settle: {until: {match: osb.deprovision, object: same, at: after}}
expect:
  - {finding: osb.orphan}
---
description: A proxy answers 502, and the bind goes through after the cleanup found nothing.
source: https://github.com/GoogleCloudPlatform/gcp-service-broker/issues/119
faults:
  - match: osb.bind
    reply: {error: BadGateway, commit: {until: {match: osb.unbind, object: same, at: after}}}
expect:
  - {finding: osb.orphan}
---
description: The poll after a finished deprovision gets 404, not 410.
source: https://github.com/cloudfoundry/brokerapi/pull/41
osb: {finished_delete: not-found}
expect:
  - {match: osb.last_operation, status: 404, count: {min: 1, max: 3}}
---
description: Every provision fails, and the client must not try for ever.
source: https://github.com/kubernetes-retired/service-catalog/issues/2505
faults:
  - match: osb.provision
    times: always
    settle: {outcome: failed, message: The region is full.}
expect:
  - {match: osb.provision, total: {min: 1, max: 3}}
---
description: Tagging a new target group fails because AddTags cannot see it yet.
source: https://github.com/hashicorp/terraform-provider-aws/issues/16860
given:
  - call: k8s.namespaces.create
    with: {metadata: {name: demo}}
faults:
  - name: late-group
    match: elbv2.CreateTargetGroup
    lag: {from: elbv2.AddTags, calls: 1}
expect:
  - {match: elbv2.AddTags, status: 200, count: {min: 1}}
---
faults:
  - name: seen-then-missing
    match: elbv2.CreateTargetGroup
    lag: {from: elbv2.DescribeTargetGroups, after: 1, calls: 1}
  - name: unbind-overtakes-bind
    match: osb.bind
    reply:
      status: 502
      commit: {until: {match: osb.unbind, object: same, at: after, limit: 30s}}
  - name: another-writer
    match: k8s.roles.update
    interleave:
      call: k8s.roles.patch
      with:
        metadata: {name: "${object.name}", namespace: "${object.namespace}", labels: {seen: "yes"}}
---
expect:
  - description: No binding is created twice.
    match: k8s.*rolebindings.create
    duplicate: true
    count: 0
  - match: elbv2.RegisterTargets
    after: {match: elbv2.DescribeTargetGroups, object: same, status: 200}
  - leftover: elbv2.*
  - {finding: osb.*, level: breach}
---
description: Tagging a new target group fails because AddTags cannot see it yet.
source: https://github.com/hashicorp/terraform-provider-aws/issues/16860
faults:
  - name: late-group
    match: elbv2.CreateTargetGroup
    lag: {from: elbv2.AddTags, calls: 1}
expect:
  - {match: elbv2.AddTags, status: 200, count: {min: 1}}
---
description: A chart renders one binding twice, so Helm 3 fails, and passes when it is run again.
source: https://github.com/1Password/connect-helm-charts
expect:
  - description: No binding is created twice.
    match: [k8s.rolebindings.create, k8s.clusterrolebindings.create]
    error: AlreadyExists
    count: 0
  - description: A binding is made, by create or by apply.
    match: [k8s.rolebindings.*, k8s.clusterrolebindings.*]
    effect: write
    status: 201
---
description: A request is forbidden just after its grant, which the authorizer has not seen yet.
source: https://github.com/stackrox/stackrox/pull/20733
faults:
  - name: late-grant
    match: [k8s.rolebindings.create, k8s.clusterrolebindings.create]
    lag: {from: authorizer, calls: 2}
---
description: A controller provisions twice from its stale cache, and the broker answers 409 and {}.
source: https://github.com/kubernetes-retired/service-catalog/issues/1639
k8s:
  event_ttl: 1h
  legacy_metadata: true
  resources:
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ClusterServiceBroker
      plural: clusterservicebrokers
      namespaced: false
      subresources: [status]
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ClusterServiceClass
      plural: clusterserviceclasses
      namespaced: false
      subresources: [status]
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ClusterServicePlan
      plural: clusterserviceplans
      namespaced: false
      subresources: [status]
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ServiceInstance
      plural: serviceinstances
      subresources: [status, reference]
    - group: servicecatalog.k8s.io
      version: v1beta1
      kind: ServiceBinding
      plural: servicebindings
      subresources: [status]
given:
  - call: k8s.namespaces.create
    with: {metadata: {name: demo}}
  - call: k8s.secrets.create
    with:
      metadata: {name: broker-auth, namespace: demo}
      stringData: {username: "${OSB_USERNAME}", password: "${OSB_PASSWORD}"}
  - call: k8s.clusterservicebrokers.create
    with:
      metadata: {name: demo-broker, finalizers: [kubernetes-incubator/service-catalog]}
      spec:
        url: ${OSB_URL}
        authInfo: {basic: {secretRef: {name: broker-auth, namespace: demo}}}
        relistBehavior: Manual
        relistRequests: 0
  - call: k8s.clusterservicebrokers/status.patch
    with:
      metadata: {name: demo-broker}
      status:
        reconciledGeneration: 1
        conditions: [{type: Ready, status: "True", reason: FetchedCatalog}]
  - call: k8s.clusterserviceclasses.create
    with:
      metadata: {name: demo-service-id}
      spec:
        clusterServiceBrokerName: demo-broker
        externalName: demo
        externalID: demo-service-id
        description: A service to try things on.
        bindable: true
        planUpdatable: true
  - call: k8s.clusterserviceplans.create
    with:
      metadata: {name: async-plan-id}
      spec:
        clusterServiceBrokerName: demo-broker
        clusterServiceClassRef: {name: demo-service-id}
        externalName: async
        externalID: async-plan-id
        description: Provisioned in the background.
        free: true
  - call: k8s.secrets.create
    with:
      metadata: {name: orders-db-parameters, namespace: demo}
      stringData: {parameters: '{"size": "small"}'}
  - call: k8s.serviceinstances.create
    with:
      metadata:
        name: orders-db
        namespace: demo
        finalizers: [kubernetes-incubator/service-catalog]
      spec:
        clusterServiceClassExternalName: demo
        clusterServicePlanExternalName: async
        externalID: 6f1c2a9e-3b7d-4c58-9e04-d2a5b8c7f310
        parametersFrom: [{secretKeyRef: {name: orders-db-parameters, key: parameters}}]
        updateRequests: 0
  - call: k8s.serviceinstances/status.patch
    with:
      metadata: {name: orders-db, namespace: demo}
      status:
        conditions: []
        asyncOpInProgress: false
        orphanMitigationInProgress: false
        reconciledGeneration: 0
        deprovisionStatus: NotRequired
faults:
  - name: late-secret
    match: k8s.secrets.get
    object: demo/orders-db-parameters
    times: 3
    reply: {error: NotFound}
  - name: slow-status
    match: k8s.serviceinstances/status.update
    where:
      status.asyncOpInProgress: false
      status.conditions: [{type: Ready, status: "False"}]
    times: always
    optional: true
    hold: {at: after, for: 100ms}
  - name: stale-cache
    match: k8s.serviceinstances/status.update
    where: {status.asyncOpInProgress: true}
    lag:
      from: watch
      until: {match: osb.provision, duplicate: in-progress}
      limit: 500ms
  - name: slow-answer
    match: osb.provision
    duplicate: in-progress
    optional: true
    hold: 300ms
  - name: conflict-on-duplicate
    match: osb.provision
    duplicate: in-progress
    times: always
    optional: true
    reply: {status: 409, body: {}}
expect:
  - description: No provision is sent twice.
    match: osb.provision
    duplicate: true
    total: 0
  - description: The instance becomes ready.
    match: k8s.serviceinstances/status.update
    where: {status.conditions: [{type: Ready, status: "True"}]}
    status: 200
  - description: The controller keeps every duty of a platform.
    finding: "osb.*"
    level: breach
---
description: A provision that is sent again while the first is in progress gets 409 and {}, not 202.
source: https://github.com/kubernetes-retired/service-catalog/issues/1639
faults:
  - name: conflict-on-duplicate
    match: osb.provision
    duplicate: in-progress
    times: always
    optional: true
    reply: {status: 409, body: {}}
expect:
  - description: An instance is provisioned.
    match: osb.provision
    status: 2xx
  - description: The client keeps every duty of a platform.
    finding: "osb.*"
    level: breach
