description: A controller provisions twice from its stale cache, and gets 409 and {}.
source: https://github.com/kubernetes-retired/service-catalog/issues/1639
bug:
  client: Kubernetes service catalog
  symptom: "Status: 409"
  affected: before 0.1.11
  fixed: 0.1.11
  command: YOUR_CONTROLLER
  stand_in: the example clients

k8s:
  # The warnings stay on the instance for this long, though it is ready within seconds.
  event_ttl: 1h
  # The controller of 2018 needs selfLink to record Events, and cannot parse managedFields.
  legacy_metadata: true
  # What the service catalog's own API server added to a cluster.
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

# Each object is written as that API server would have stored it, defaults included.
given:
  - call: k8s.namespaces.create
    with: {metadata: {name: demo}}

  # A registered broker, with a class and a plan from its catalog.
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
        # Raise relistRequests to have the catalog fetched again.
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

  # A new instance, which takes its parameters from a Secret.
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
  # In the report, the Secret was created after the instance.
  - name: late-secret
    match: k8s.secrets.get
    object: demo/orders-db-parameters
    times: 3
    reply: {error: NotFound}

  # Keeps other races out. While one of these writes waits for its answer, its watch event arrives
  # and the retry timers of the Secret's errors run out, so exactly one pass follows it.
  - name: slow-status
    match: k8s.serviceinstances/status.update
    where:
      status.asyncOpInProgress: false
      status.conditions: [{type: Ready, status: "False"}]
    times: always
    optional: true
    hold: {at: after, for: 100ms}

  # The controller's cache gets "provision started", but not yet "the broker has accepted it".
  # The lag must end before the real one's first poll, at 1 s, which would find the stale copy too.
  # It does not wait for the duplicate: whether that came within a limit would depend on the
  # machine's speed, and so would the fingerprint.
  - name: stale-cache
    match: k8s.serviceinstances/status.update
    where: {status.asyncOpInProgress: true}
    lag: {from: watch, for: 500ms}

  # This outlasts the lag. The cache catches up meanwhile, so there is no third provision.
  - name: slow-answer
    match: osb.provision
    duplicate: in-progress
    optional: true
    hold: 800ms

  # The specification asks for 202 here.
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
