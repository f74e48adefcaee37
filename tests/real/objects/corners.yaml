# Each row is a list of steps, which both servers take. `create` stores the sample of that kind with
# the merge patch `with`. `update` changes the last one created, maybe `at` a subresource. The sample
# of step N is named $name-N.
parts:
  - &plain {name: c, image: i}
  - &bare {containers: [*plain], initContainers: null, volumes: null, affinity: null, automountServiceAccountToken: false}
  - &sized {<<: *plain, resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2}}}
  - &gated {<<: *bare, schedulingGates: [{name: a}, {name: b}]}
  - &bound {update: {status: {phase: Bound, capacity: {storage: 1Gi}}}, at: status}
  - &larger {update: {spec: {resources: {requests: {storage: 20Gi}}}}}
  - &indexed {completionMode: Indexed, completions: 5}
  - &gpu {name: gpu, exactly: {deviceClassName: gpu}}
corners:
  init containers:
    - {create: Pod, with: {spec: {<<: *bare, initContainers: [{name: i, image: i, restartPolicy: Never}]}}}
    - {create: Pod, with: {spec: {<<: *bare, initContainers: [{name: i, image: i, restartPolicy: x, lifecycle: {preStop: {}}}]}}}
    - {create: Pod, with: {spec: {<<: *bare, initContainers: [{name: i, image: i, lifecycle: {}}]}}}
    - {create: Pod, with: {spec: {<<: *bare, initContainers: [{name: i, image: i, lifecycle: {stopSignal: SIGTERM}}]}}}
    - {create: Pod, with: {spec: {<<: *bare, initContainers: [{name: i, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}}
    - {create: Pod, with: {spec: {<<: *bare, containers: [{<<: *plain, restartPolicy: Always}]}}}
    - {create: Pod, with: {spec: {<<: *bare, containers: [{<<: *plain, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: cpu, restartPolicy: NotRequired}]}]}}}
  an image volume is dropped with its mounts:
    - {create: Pod, with: {spec: {<<: *bare, volumes: [{name: v, image: {reference: a}}], containers: [{<<: *plain, volumeMounts: [{name: v, mountPath: /v}]}]}}}
    - {create: Deployment, with: {spec: {template: {spec: {<<: *bare, volumes: [{name: v, image: {reference: a}}, {name: w}]}}}}}
  volumes:
    - {create: Pod, with: {spec: {<<: *bare, volumes: [{name: v, emptyDir: {}, cephfs: {}}]}}}
    - {create: Pod, with: {spec: {<<: *bare, volumes: [{name: v, gitRepo: {repository: a}, awsElasticBlockStore: {}}]}}}
    - {create: Pod, with: {spec: {<<: *bare, volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: a}}, {secret: {name: s, items: [{key: k, path: a}]}}]}}]}}}
    - {create: Pod, with: {spec: {<<: *bare, containers: [{<<: *plain, volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /a}]}], volumes: [{name: v}]}}}
  resources of a whole pod:
    - {create: Pod, with: {spec: {<<: *bare, containers: [*sized], resources: {limits: {cpu: 4, memory: 4Gi}}}}}
    - {create: Pod, with: {spec: {<<: *bare, containers: [*sized], resources: {requests: {cpu: 500m}}}}}
    - {create: Pod, with: {spec: {<<: *bare, resources: {limits: {cpu: 4, memory: 4Gi}}}}}
    - {create: Pod, with: {spec: {<<: *bare, containers: [*sized], initContainers: [{<<: *sized, name: a, restartPolicy: Always}, {name: b, image: i, resources: {requests: {cpu: 1500m}}}], resources: {limits: {cpu: 4}}}}}
    - {create: Pod, with: {spec: {<<: *bare, containers: [{<<: *plain, resources: {requests: {cpu: 100m}}}, {name: d, image: i, resources: {requests: {cpu: 600m}}}], resources: {requests: {cpu: 700m}}}}}
    - {create: Pod, with: {spec: {<<: *bare, overhead: {cpu: 1}}}}
    - {create: Pod, with: {spec: {<<: *bare, overhead: {nonsense: 1}}}}
  host settings:
    - {create: Pod, with: {spec: {<<: *bare, hostNetwork: true, containers: [{<<: *plain, ports: [{containerPort: 80}]}, {name: d, image: i, ports: [{containerPort: 80}]}]}}}
    - {create: Pod, with: {spec: {<<: *bare, hostIPC: true, securityContext: {sysctls: [{name: kernel.shmmax, value: "1"}]}}}}
    - {create: Pod, with: {spec: {<<: *bare, hostUsers: false, volumes: [{name: v, persistentVolumeClaim: {claimName: c}}], containers: [{<<: *plain, volumeDevices: [{name: v, devicePath: /d}]}]}}}
    - {create: Pod, with: {spec: {<<: *bare, securityContext: {seLinuxChangePolicy: MountOption}}}}
  annotations of a pod:
    - {create: Pod, with: {spec: *bare, metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/c: runtime/default}}}}
    - {create: Pod, with: {spec: *bare, metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/c: localhost/a}}}}
    - {create: Pod, with: {spec: *bare, metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/other: unconfined}}}}
    - {create: Pod, with: {spec: *bare, metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/c: wrong}}}}
    - {create: Pod, with: {spec: *bare, metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: "+1"}}}}
  label keys:
    - {create: Deployment, with: {spec: {template: {spec: {<<: *bare, topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [app], labelSelector: {matchLabels: {app: web}}}]}}}}}
    - {create: Pod, with: {spec: {<<: *bare, topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [app], labelSelector: {matchLabels: {app: web}}}]}}}
    - {create: Pod, with: {spec: {<<: *bare, topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [app], labelSelector: {}}]}}}
    - {create: Pod, with: {spec: {<<: *bare, affinity: {podAntiAffinity: null, podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {}, matchLabelKeys: [a], mismatchLabelKeys: [a]}]}}}}}
  a gated pod can only be narrowed:
    - {create: Pod, with: {spec: *gated}}
    - update: {spec: {nodeSelector: {zone: a}}}
    - update: {spec: {nodeSelector: {zone: b}}}
    - update: {spec: {nodeSelector: null}}
    - update: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}}}
    - update: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}, {key: b, operator: Exists}]}]}}}}}
    - update: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: b, operator: Exists}]}]}}}}}
    - update: {spec: {affinity: null}}
    - update: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z}]}}}}
    - update: {spec: {schedulingGates: [{name: a}, {name: c}]}}
    - update: {spec: {schedulingGates: null}}
  a pod is resized:
    - {create: Pod, with: {spec: {<<: *bare, containers: [*sized]}}}
    - {update: {spec: {containers: [{<<: *plain, resources: {requests: {cpu: 2, memory: 1Gi}, limits: {cpu: 3}}}]}}, at: resize}
    - {update: {spec: {hostname: h, activeDeadlineSeconds: 5}, metadata: {labels: {a: b}}}, at: resize}
    - {update: {spec: {containers: [{<<: *plain, resources: {requests: {cpu: 2, memory: 1Gi}, limits: {cpu: 2, memory: 1Gi}}}]}}, at: resize}
    - {update: {spec: {containers: [{<<: *plain, resources: {requests: {cpu: 2, memory: 1Gi}}}]}}, at: resize}
    - {update: {spec: {containers: [{<<: *plain, resources: {requests: {cpu: 2, memory: 1Gi, ephemeral-storage: 1}, limits: {cpu: 3}}}]}}, at: resize}
  a pod gets an ephemeral container:
    - {create: Pod, with: {spec: *bare}}
    - {update: {spec: {hostname: h, ephemeralContainers: [{name: e, image: i}]}, metadata: {labels: {a: b}}}, at: ephemeralcontainers}
    - {update: {spec: {ephemeralContainers: [{name: e, image: j}]}}, at: ephemeralcontainers}
    - {update: {spec: {ephemeralContainers: [{name: e, image: i}, {name: f, image: i, targetContainerName: e}]}}, at: ephemeralcontainers}
  a claim grows only if its class allows it:
    - {create: StorageClass}
    - {create: StorageClass, with: {allowVolumeExpansion: true}}
    - {create: PersistentVolumeClaim, with: {spec: {storageClassName: $name-0}}}
    - *larger
    - *bound
    - *larger
    - {create: PersistentVolumeClaim, with: {spec: {storageClassName: $name-1}}}
    - *bound
    - *larger
    - {create: PersistentVolumeClaim, with: {spec: {storageClassName: null}}}
    - *bound
    - *larger
  priority classes:
    - {create: PriorityClass, with: {globalDefault: true}}
    - update: {description: other}
    - {create: PriorityClass, with: {globalDefault: true}}
    - {create: PriorityClass}
    - update: {globalDefault: true}
  jobs:
    - {create: Job, with: {spec: {<<: *indexed, successPolicy: {rules: [{succeededIndexes: "0-2,4"}]}}}}
    - {create: Job, with: {spec: {<<: *indexed, successPolicy: {rules: [{succeededIndexes: "0-5"}]}}}}
    - {create: Job, with: {spec: {<<: *indexed, successPolicy: {rules: [{succeededIndexes: "2,1"}]}}}}
    - {create: Job, with: {spec: {<<: *indexed, successPolicy: {rules: [{succeededIndexes: "1-2-3"}]}}}}
    - {create: Job, with: {spec: {<<: *indexed, successPolicy: {rules: [{succeededIndexes: "1-2", succeededCount: 3}]}}}}
    - {create: Job, with: {spec: *indexed, metadata: {name: a.b}}}
    - {create: Job, with: {spec: *indexed, metadata: {name: a23456789-123456789-123456789-123456789-123456789-123456789-12}}}
    - {create: Job, with: {spec: {suspend: true}}}
    - update: {spec: {template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z}]}}}}}}
    - update: {spec: {template: {spec: {nodeSelector: {a: b}}}}}
    - {create: CronJob, with: {spec: {schedule: "@every 5 minutes"}}}
    - {create: CronJob, with: {spec: {schedule: "@every 1h30m"}}}
    - {create: CronJob, with: {spec: {schedule: "0 0 * * 7"}}}
  workloads:
    - {create: DaemonSet, with: {spec: {updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 1}}}}}
    - update: {metadata: {annotations: {deprecated.daemonset.template.generation: x}}}
    - {create: StatefulSet, with: {spec: {template: {spec: {hostname: Bad_Name}}}}}
    - {create: StatefulSet, with: {spec: {revisionHistoryLimit: -1}}}
    - {create: DaemonSet, with: {metadata: {annotations: {deprecated.daemonset.template.generation: "7"}}}}
    - {create: HorizontalPodAutoscaler, with: {spec: {metrics: null}}}
    - {create: ControllerRevision, with: {data: 7}}
  services:
    - {create: Service, with: {spec: {type: NodePort, ports: [{port: 80, nodePort: 30123}]}}}
    - update: {spec: {type: ClusterIP, ports: [{port: 80, nodePort: 30124}]}}
    - update: {spec: {type: ExternalName, externalName: a.example.com}}
    - update: {spec: {type: ClusterIP}}
    - {create: Service, with: {spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30126}, {name: b, port: 81, protocol: UDP, nodePort: 30126}]}}}
    - {create: Service, with: {metadata: {labels: {a: "*"}}, spec: {clusterIP: other}}}
    - {create: Service, with: {spec: {clusterIP: 10.96.0.9, clusterIPs: [10.96.0.9, 10.96.0.10]}}}
    - {create: Service, with: {spec: {clusterIP: 10.96.0.9, ipFamilies: [IPv6]}}}
    - {create: Service, with: {spec: {clusterIP: "2001:db8::1"}}}
    - {create: Service, with: {spec: {ipFamilies: [IPv6]}}}
    - {create: Service, with: {spec: {type: NodePort, ports: [{name: a, port: 53, nodePort: 30127}, {name: b, port: 53, protocol: UDP, nodePort: 30127}]}}}
    - {create: Service, with: {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: nonsense}}, spec: {type: LoadBalancer}}}
    - {create: Service, with: {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.0.0.0/8, 11.0.0.0/8"}}, spec: {type: LoadBalancer}}}
    - {create: Service, with: {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 10.0.0.0/8}}}}
  addresses:
    - {create: EndpointSlice, with: {addressType: IPv6}}
    - {create: EndpointSlice, with: {endpoints: [{addresses: ["2001:db8::1"]}]}}
    - {create: EndpointSlice, with: {endpoints: [{addresses: [127.0.0.1]}]}}
    - {create: EndpointSlice}
    - update: {addressType: IPv6}
    - {create: ServiceCIDR, with: {spec: {cidrs: [10.97.0.1/24]}}}
    - {create: IPAddress, with: {metadata: {name: "2001:db8:0::1"}}}
    - {create: IPAddress, with: {metadata: {generateName: a}}}
    - {create: NetworkPolicy, with: {spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/+8}}]}]}}}
    - {create: Node, with: {spec: {podCIDR: null, podCIDRs: [10.1.0.0/24, 10.2.0.0/24]}}}
    - {create: Node}
    - update: {spec: {externalID: a}}
  devices:
    - {create: ResourceClaim, with: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, adminAccess: true}}]}}}}
    - {create: ResourceClaimTemplate, with: {spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, adminAccess: true}}]}}}}}
    - {create: ResourceClaim, with: {spec: {devices: {requests: [*gpu], constraints: [{matchAttribute: /a}, {matchAttribute: Bad_Name/a}]}}}}
    - {create: ResourceClaim, with: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {}}}]}}}}
    - {create: ResourceClaim, with: {spec: {devices: {requests: [*gpu]}}}}
    - update: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {}}}]}}}
  metadata:
    - {create: RuntimeClass, with: {metadata: {finalizers: [plain]}}}
    - update: {metadata: {finalizers: null}}
    - {create: CSIDriver}
    - update: {metadata: {resourceVersion: null}}
    - {create: ConfigMap, with: {metadata: {ownerReferences: [{apiVersion: v1, kind: Event, name: a, uid: a}]}}}
    - {create: APIService, with: {metadata: {generateName: a}}}
  others:
    - {create: PriorityLevelConfiguration, with: {spec: {limited: {limitResponse: {queuing: {queues: 70000, handSize: 4}}}}}}
    - {create: CSINode, with: {spec: {drivers: [{name: a, nodeID: a, topologyKeys: [a, a]}]}}}
    - {create: Secret, with: {type: kubernetes.io/ssh-auth, data: {ssh-privatekey: ""}}}
    - {create: Ingress, with: {spec: {tls: [{hosts: [""]}]}}}
    - {create: PersistentVolume, with: {spec: {csi: null, hostPath: {path: /}, persistentVolumeReclaimPolicy: Recycle}}}
    - {create: MutatingWebhookConfiguration, with: {webhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1:1"}, rules: [{operations: [CREATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [a/*, a/b, "*/c", d/c]}]}]}}
  a pod is updated:
    - {create: Pod, with: {spec: {<<: *bare, activeDeadlineSeconds: 10}}}
    - update: {spec: {priority: null, preemptionPolicy: null}}
    - update: {spec: {activeDeadlineSeconds: 20}}
    - update: {spec: {terminationGracePeriodSeconds: 1}}
    - update: {spec: {containers: [{name: c, image: " j"}]}}
    - update: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/c: unconfined}}}
    - {update: {spec: {hostname: h}, status: {phase: Running, podIP: 10.1.1.1}}, at: status}
    - {update: {status: {podIP: null, podIPs: [{ip: 10.1.1.2}], hostIP: 10.1.1.3, hostIPs: [{ip: 10.1.1.3}]}}, at: status}
    - {update: {status: {podIP: 10.1.1.4}}, at: status}
    - {update: {status: {qosClass: null}}, at: status}
  a claim is updated:
    - {create: PersistentVolumeClaim, with: {spec: {storageClassName: null}}}
    - update: {spec: {storageClassName: a}}
    - update: {spec: {storageClassName: b}}
    - update: {spec: {volumeName: v}}
    - update: {spec: {volumeName: w}}
    - *bound
    - update: {spec: {resources: {requests: {storage: 1Mi}}}}
    - update: {spec: {volumeAttributesClassName: a}}
    - {create: PersistentVolumeClaim, with: {spec: {dataSourceRef: {apiGroup: a.example.com, kind: A, name: a}}}}
    - update: {metadata: {labels: {a: b}}}
    - {create: PersistentVolume}
    - {update: {status: {phase: Available}}, at: status}
  a stateful set is updated:
    - {create: StatefulSet}
    - update: {spec: {replicas: 3, minReadySeconds: 3, ordinals: {start: 1}, revisionHistoryLimit: 1}}
    - update: {spec: {updateStrategy: {type: OnDelete}}}
    - update: {spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: null}}}
    - update: {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
  a job is updated:
    - {create: Job, with: {spec: *indexed}}
    - update: {spec: {completions: 6, parallelism: 6}}
    - update: {spec: {completions: 7}}
    - update: {spec: {suspend: true, backoffLimit: 1, ttlSecondsAfterFinished: 1}}
    - update: {spec: {manualSelector: true}}
    - {create: Job, with: {spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}}}}}
  a service is updated:
    - {create: Service, with: {spec: {type: LoadBalancer, externalTrafficPolicy: Local}}}
    - update: {spec: {allocateLoadBalancerNodePorts: false, ports: [{port: 81}]}}
    - update: {spec: {externalTrafficPolicy: Cluster}}
    - update: {spec: {type: NodePort}}
    - update: {spec: {ipFamilyPolicy: PreferDualStack}}
    - update: {spec: {clusterIP: None, clusterIPs: null}}
    - update: {spec: {clusterIP: null, clusterIPs: null, ipFamilies: null, ipFamilyPolicy: null}}
    - {create: Service, with: {spec: {clusterIP: None, selector: null}}}
    - update: {spec: {selector: {a: b}}}
    - update: {spec: {ipFamilyPolicy: SingleStack}}
