# One or more valid objects of each kind, for tests and benchmarks that try every kind. A new
# object gets a name of its own by replacing "sample". Namespaced ones belong in "default".
define:
  - &metadata {name: sample, labels: {app: web}}
  - &selector {matchLabels: {app: web}}
  - &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
  - &node-term {matchExpressions: [{key: zone, operator: In, values: [a]}]}
  - &container
    name: web
    image: registry.example.com/web:1.2
    args: [serve]
    ports: [{name: http, containerPort: 8080}]
    env:
      - {name: MODE, value: fast}
      - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
      - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: api}}}
    envFrom: [{configMapRef: {name: settings}}]
    resources: {requests: {cpu: 0.1, memory: 64Mi}, limits: {memory: 1024Mi}}
    volumeMounts: [{name: config, mountPath: /etc/web, readOnly: true}]
    livenessProbe: {httpGet: {path: /healthz, port: http}, initialDelaySeconds: 5}
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  - &pod
    containers: [*container]
    initContainers: [{name: setup, image: busybox, command: [sh]}]
    volumes:
      - {name: config, configMap: {name: settings, items: [{key: a, path: a.conf}]}}
      - {name: scratch, emptyDir: {}}
    securityContext: {runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
    nodeSelector: {kubernetes.io/os: linux}
    tolerations: [{key: dedicated, operator: Equal, value: web, effect: NoSchedule}]
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 50, podAffinityTerm: {labelSelector: *selector, topologyKey: zone}}
  - &template {metadata: {labels: {app: web}}, spec: *pod}
  - &job
    backoffLimit: 2
    template: {spec: {restartPolicy: Never, containers: [{name: work, image: "work:1"}]}}
  - &rule {apiGroups: [example.com], apiVersions: [v1], resources: [things], operations: [CREATE]}
  - &webhooks
    - name: check.example.com
      admissionReviewVersions: [v1]
      sideEffects: None
      clientConfig: {service: {name: hook, namespace: hooks, path: /check}}
      rules: [*rule]
  - &rules [{apiGroups: [""], resources: [pods], verbs: [get, list]}]
  - &subjects [{kind: User, name: alice}, {kind: ServiceAccount, name: robot, namespace: robots}]
  - &question {resourceAttributes: {namespace: default, verb: get, resource: pods}}
  - &devices {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}
  - &target {apiVersion: apps/v1, kind: Deployment, name: web}

samples:
  - {apiVersion: v1, kind: Pod, metadata: *metadata, spec: *pod}
  - {apiVersion: v1, kind: PodTemplate, metadata: *metadata, template: *template}
  - {apiVersion: v1, kind: ReplicationController, metadata: *metadata, spec: {template: *template}}
  - {apiVersion: v1, kind: ConfigMap, metadata: *metadata, data: {a.conf: b}, binaryData: {c: YQ==}}
  - {apiVersion: v1, kind: Secret, metadata: *metadata, type: Opaque, stringData: {password: p}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: *metadata, imagePullSecrets: [{name: pull}]}
  - {apiVersion: v1, kind: Namespace, metadata: *metadata}
  - apiVersion: v1
    kind: Service
    metadata: *metadata
    spec: {selector: {app: web}, ports: [{name: http, port: 80, targetPort: http}]}
  - apiVersion: v1
    kind: Service
    metadata: {name: sample-outside}
    spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 443}]}
  - apiVersion: v1
    kind: Endpoints
    metadata: *metadata
    subsets: [{addresses: [{ip: 10.1.0.5}], ports: [{name: http, port: 8080}]}]
  - apiVersion: v1
    kind: Event
    metadata: *metadata
    involvedObject: {kind: Pod, name: web, namespace: default}
    reason: Started
    type: Normal
  - apiVersion: v1
    kind: Node
    metadata: *metadata
    spec: {podCIDR: 10.1.0.0/24, taints: [{key: dedicated, effect: NoSchedule}]}
    status: {capacity: {cpu: "4", pods: "110"}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: *metadata, spec: *claim}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: *metadata
    spec:
      accessModes: [ReadWriteOnce]
      capacity: {storage: 5Gi}
      csi: {driver: disk.example.com, volumeHandle: disk-1}
      nodeAffinity: {required: {nodeSelectorTerms: [*node-term]}}
  # These two limit nothing that another sample uses.
  - apiVersion: v1
    kind: LimitRange
    metadata: *metadata
    spec: {limits: [{type: example.com/Thing, min: {cpu: 100m}, max: {cpu: "2"}}]}
  - {apiVersion: v1, kind: ResourceQuota, metadata: *metadata, spec: {hard: {count/things.example.com: "5"}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: *metadata
    spec: {replicas: 2, selector: *selector, template: *template, strategy: {type: RollingUpdate}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: *metadata, spec: {selector: *selector, template: *template}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: *metadata, spec: {selector: *selector, template: *template}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: *metadata
    spec:
      serviceName: web
      selector: *selector
      template: *template
      volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]
  - {apiVersion: apps/v1, kind: ControllerRevision, metadata: *metadata, revision: 1, data: {a: 1}}
  - {apiVersion: batch/v1, kind: Job, metadata: *metadata, spec: *job}
  - {apiVersion: batch/v1, kind: CronJob, metadata: *metadata, spec: {schedule: "*/5 1-3 * * mon", jobTemplate: {spec: *job}}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: *metadata
    spec:
      scaleTargetRef: *target
      maxReplicas: 5
      metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 60}}}]
  - apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: sample-v1}
    spec: {scaleTargetRef: *target, maxReplicas: 5, targetCPUUtilizationPercentage: 60}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: *metadata, spec: {minAvailable: 1, selector: *selector}}
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: *metadata
    spec:
      tls: [{hosts: [web.example.com], secretName: tls}]
      rules:
        - host: web.example.com
          http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}
  - {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: *metadata, spec: {controller: example.com/ingress}}
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: *metadata
    spec:
      podSelector: *selector
      ingress: [{from: [{podSelector: *selector}], ports: [{port: 8080}]}]
      egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.2.0.0/16]}}]}]
  - apiVersion: networking.k8s.io/v1
    kind: IPAddress
    metadata: {name: 10.200.0.1}
    spec: {parentRef: {group: example.com, resource: things, name: a}}
  - {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: *metadata, spec: {cidrs: [10.96.0.0/24]}}
  - apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata: *metadata
    addressType: IPv4
    endpoints: [{addresses: [10.1.0.5], conditions: {ready: true}}]
    ports: [{name: http, port: 8080}]
  - apiVersion: events.k8s.io/v1
    kind: Event
    metadata: {name: sample-newer}
    eventTime: "2024-05-06T07:08:09.123456Z"
    regarding: {kind: Pod, name: web, namespace: default}
    reportingController: example.com/operator
    reportingInstance: operator-1
    action: Start
    reason: Started
    type: Normal
  - {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: *metadata, spec: {holderIdentity: a, leaseDurationSeconds: 15}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: *metadata, value: 1000}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: *metadata, handler: runc, overhead: {podFixed: {cpu: 250m}}}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: *metadata, provisioner: disk.example.com, parameters: {type: fast}}
  - {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: *metadata, driverName: disk.example.com, parameters: {iops: "500"}}
  - {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: *metadata, spec: {attachRequired: false}}
  - {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: *metadata, spec: {drivers: [{name: disk.example.com, nodeID: node-1}]}}
  - {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: *metadata, storageClassName: fast, capacity: 10Gi, nodeTopology: *selector}
  - apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: *metadata
    spec: {attacher: disk.example.com, nodeName: node-1, source: {persistentVolumeName: disk}}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: *metadata, rules: *rules}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: *metadata, rules: *rules}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: *metadata, subjects: *subjects, roleRef: {kind: Role, name: reader}}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: *metadata, subjects: *subjects, roleRef: {kind: ClusterRole, name: reader}}
  - {apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview, spec: {<<: *question, user: alice}}
  - {apiVersion: authorization.k8s.io/v1, kind: LocalSubjectAccessReview, spec: {<<: *question, user: alice}}
  - {apiVersion: authorization.k8s.io/v1, kind: SelfSubjectAccessReview, spec: *question}
  - {apiVersion: authorization.k8s.io/v1, kind: SelfSubjectRulesReview, spec: {namespace: default}}
  - {apiVersion: authentication.k8s.io/v1, kind: SelfSubjectReview}
  - {apiVersion: authentication.k8s.io/v1, kind: TokenReview, spec: {token: admin-token}}
  - {apiVersion: v1, kind: Binding, metadata: {name: sample}, target: {kind: Node, name: node-1}}
  - apiVersion: certificates.k8s.io/v1
    kind: CertificateSigningRequest
    metadata: *metadata
    spec:
      signerName: example.com/signer
      usages: [client auth]
      request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dBMVVFQXd3QllUQXFNQVVHQXl0bGNBTWhBT1U4S0ZzY0VVcWl0QnpEQU1OUQpQR1VVZVk3L0FYdGdXT0w3ZmNSdUhFaThvQUF3QlFZREsyVndBMEVBV0NWenVnQng3MWx6MGZwQjN2SUV3dmZLCmNIdStRQWdBTVpUWGJBdVRrVDhWZHhGdzR1MW0zQ1hTTkVwd29YZVFuUVFoSDhBTFFoVllyRm5FZHhWbURRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
  - {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: *metadata, webhooks: *webhooks}
  - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: *metadata, webhooks: *webhooks}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: *metadata
    spec: {matchConstraints: {resourceRules: [*rule]}, validations: [{expression: object.spec.size < 5}]}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: *metadata
    spec: {policyName: small, validationActions: [Deny], matchResources: {namespaceSelector: *selector}}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.sample.example.com}
    spec:
      group: sample.example.com
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
        - name: v1
          served: true
          storage: true
          schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, minimum: 1}}}}
  - apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata: {name: v1.metrics-sample.example.com}
    spec:
      group: metrics-sample.example.com
      version: v1
      groupPriorityMinimum: 100
      versionPriority: 100
      insecureSkipTLSVerify: true
      service: {name: metrics, namespace: metrics}
  - apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: FlowSchema
    metadata: *metadata
    spec:
      priorityLevelConfiguration: {name: workload-low}
      rules:
        - subjects: [{kind: User, user: {name: alice}}]
          resourceRules: [{verbs: [get], apiGroups: [""], resources: [pods], namespaces: ["*"]}]
  - apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: PriorityLevelConfiguration
    metadata: *metadata
    spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4}}}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: *metadata, spec: {selectors: [{cel: {expression: device.driver == "gpu"}}]}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: *metadata, spec: {devices: *devices}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: *metadata, spec: {spec: {devices: *devices}}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: *metadata
    spec:
      driver: gpu.example.com
      nodeName: node-1
      pool: {name: node-1, generation: 1, resourceSliceCount: 1}
      devices: [{name: gpu-0, attributes: {model: {string: large}}}]
