# What charts and operators meet, with the real server's exact words. test_k8s_objects.py tries
# every field, but compares only which ones are refused.
define:
  deployments: $apps/deployments
  jobs: /apis/batch/v1/namespaces/$ns/jobs
  services: $core/services
  container: &container {name: web, image: "web:1"}
  deployment: &deployment
    metadata: {name: a}
    spec: &workload
      selector: {matchLabels: {app: web}}
      template: {metadata: {labels: {app: web}}, spec: {containers: [*container]}}
  allocated: &allocated
    [body.spec.clusterIP, body.spec.clusterIPs, body.spec.ports.*.nodePort, body.spec.healthCheckNodePort]

cases:
  - name: a quantity is checked and made canonical
    steps:
      - {post: $deployments, body: *deployment}
      - patch: $deployments/a
        type: strategic
        body: {spec: {template: {spec: {containers: [{name: web, resources: {limits: {memory: 1024Mi, cpu: 0.5}}}]}}}}
      - patch: $deployments/a
        type: strategic
        body: {spec: {template: {spec: {hostNetwork: false, containers: [{name: web, resources: {limits: {memory: 1Gi}}}]}}}}
      - {post: $core/resourcequotas, body: {metadata: {name: a}, spec: {hard: {memory: 1GB}}}, status: 400}
      - post: $core/limitranges
        body:
          metadata: {name: a}
          spec:
            limits:
              - type: example.com/thing
                max: {a.b/a: 1.1Ki, a.b/b: "12e2", a.b/c: 100n, a.b/d: "+1", a.b/e: "1.500", a.b/f: 100Ei, a.b/g: 1e30, a.b/h: Mi, a.b/i: "-0.0001"}

  - name: mistakes in a pod template
    steps:
      - post: $core/podtemplates
        body: {metadata: {name: a}, template: {spec: {containers: [{<<: *container, env: [{name: A, value: 1}]}]}}}
        status: 400
      - post: $core/podtemplates?fieldValidation=Strict
        body: {metadata: {name: a}, template: {spec: {containers: [{<<: *container, imagePulPolicy: Always}]}}}
        status: 400
      - post: $core/podtemplates
        body:
          metadata: {name: a}
          template:
            spec:
              containers:
                - <<: *container
                  ports: [{name: a-very-long-port-name, containerPort: 70000}]
                  resources: {requests: {cpu: 2}, limits: {cpu: 1}}
                  volumeMounts: [{name: missing, mountPath: /a}]
                  livenessProbe: {periodSeconds: 5}
        status: 422

  - name: a job is written back as Go encodes it
    steps:
      - post: $jobs
        body:
          metadata: {name: a}
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{<<: *container, env: [{name: A, value: ""}], resources: {limits: {cpu: 1, memory: 1024Mi}}}]
      - patch: $jobs/a
        type: strategic
        body:
          metadata: {finalizers: [example.com/hold]}
          spec: {template: {spec: {containers: [{name: web, resources: {limits: {cpu: "1", memory: 1Gi}}}]}}}

  - name: schedules
    steps:
      - post: &cron /apis/batch/v1/namespaces/$ns/cronjobs
        body: {metadata: {name: a}, spec: {schedule: "61 * * * *", jobTemplate: &job {spec: {template: {spec: {restartPolicy: Never, containers: [*container]}}}}}}
        status: 422
      - {post: *cron, body: {metadata: {name: a}, spec: {schedule: "* * * *", jobTemplate: *job}}, status: 422}
      - {post: *cron, body: {metadata: {name: a}, spec: {schedule: "0 0 * * 7", jobTemplate: *job}}, status: 422}
      - {post: *cron, body: {metadata: {name: a}, spec: {schedule: "@sometimes", jobTemplate: *job}}, status: 422}
      - {post: *cron, body: {metadata: {name: a}, spec: {schedule: "@every 1h30m", jobTemplate: *job}}}
      - {post: *cron, body: {metadata: {name: b}, spec: {schedule: "0,30 9-17/2 ? JAN-jun Mon", jobTemplate: *job}}}

  - name: a strategy cannot be both
    steps:
      - {post: $deployments, body: *deployment}
      - {patch: $deployments/a, body: {spec: {strategy: {type: Recreate}}}, status: 422}

  - name: an ingress path needs a type
    steps:
      - post: /apis/networking.k8s.io/v1/namespaces/$ns/ingresses
        body: {metadata: {name: a}, spec: {rules: [{http: {paths: [{path: /, backend: {service: {name: a, port: {number: 80}}}}]}}]}}
        status: 422

  - name: a service changes its type
    steps:
      - post: $services
        body:
          metadata: {name: a}
          spec: {type: LoadBalancer, externalTrafficPolicy: Local, sessionAffinity: ClientIP, ipFamilyPolicy: PreferDualStack, ports: [{port: 80}]}
        mask: *allocated
      - {patch: $services/a/status, body: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}, mask: *allocated}
      - {put: $services/a, body: {metadata: {name: a}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}}, mask: *allocated, sort: body.metadata.managedFields}
      - {patch: $services/a, body: {spec: {type: ClusterIP}}, mask: *allocated, sort: body.metadata.managedFields}
      - {patch: $services/a, body: {spec: {type: ExternalName, externalName: a.example.com}}, sort: body.metadata.managedFields}

  - name: node ports
    steps:
      - {post: $services, body: {metadata: {name: a}, spec: {ports: [{port: 80, nodePort: 30001}]}}, status: 422}
      - {post: $services, body: {metadata: {name: a}, spec: {type: NodePort, ports: [{port: 80, nodePort: 80}]}}, status: 422}
      - post: $services
        body: {metadata: {name: a}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80}]}}
        mask: *allocated
      - post: $services
        body: {metadata: {name: b}, spec: {type: NodePort, ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 53, protocol: UDP}]}}
        mask: [body.spec.clusterIP, body.spec.clusterIPs]

  - name: a claim is protected and its modes are fixed
    steps:
      - post: $core/persistentvolumeclaims
        body: {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
      - patch: $core/persistentvolumeclaims/a
        body: {spec: {accessModes: [ReadWriteMany]}}
        status: 422
        mask: &with_diff [body.message, body.details.causes.*.message]
      - {delete: $core/persistentvolumeclaims/a}

  - name: a pod is completed and then fixed
    steps:
      - {post: $core/serviceaccounts, body: {metadata: {name: default}, automountServiceAccountToken: false, imagePullSecrets: [{name: pull}]}}
      - {post: $core/pods, body: {metadata: {name: a}, spec: {priorityClassName: missing, containers: [*container]}}, status: 403}
      - {post: $core/pods, body: {metadata: {name: a}, spec: {containers: [{<<: *container, resources: {limits: {cpu: 1, memory: 1Gi}}}]}}}
      - {patch: $core/pods/a, type: strategic, body: {spec: {containers: [{name: web, command: [sh]}]}}, status: 422, mask: *with_diff}
      - {patch: $core/pods/a, type: strategic, body: {spec: {containers: [{name: web, image: "web:2"}]}}}
      - {get: "$core/pods?fieldSelector=spec.hostNetwork=false,status.nominatedNodeName="}
      - {get: "$core/pods?fieldSelector=spec.hostNetwork=true"}
      - {patch: $core/pods/a/ephemeralcontainers, type: strategic, body: {spec: {ephemeralContainers: [{name: debug, image: "sh:1"}]}}}

  - name: a replication controller scales
    steps:
      - post: $core/replicationcontrollers
        body: {metadata: {name: a}, spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [*container]}}}}
      - {get: "$core/replicationcontrollers?fieldSelector=status.replicas=0"}
      - {patch: $core/replicationcontrollers/a/scale, body: {spec: {replicas: 3}}}

  - name: YAML is version 1.1
    steps:
      - post: $core/podtemplates
        type: yaml
        raw: |
          metadata: {name: a}
          template:
            spec:
              enableServiceLinks: no
              terminationGracePeriodSeconds: 1_000
              containers: [{name: web, image: web, tty: on, ports: [{containerPort: 0x10}]}]
              volumes: [{name: a, secret: {secretName: a, defaultMode: 0440}}]

  - name: an event has two forms
    steps:
      - post: &events /apis/events.k8s.io/v1/namespaces/$ns/events
        body:
          metadata: {name: a}
          eventTime: "2024-05-06T07:08:09.123456Z"
          regarding: {kind: Pod, name: web, namespace: $ns}
          reportingController: example.com/operator
          reportingInstance: one
          action: Start
          reason: Started
          note: It runs.
          type: Normal
      - {post: $core/events, body: {metadata: {name: b}, involvedObject: {name: db, namespace: $ns}, message: m, count: 2}}
      - {get: $core/events}
      - {get: "/apis/events.k8s.io/v1/namespaces/$ns/events?fieldSelector=regarding.name=db"}
      - {delete: /apis/events.k8s.io/v1/namespaces/$ns/events/b}
      - {get: $core/events/b, status: 404}

  - name: an autoscaler has two versions
    steps:
      - post: /apis/autoscaling/v1/namespaces/$ns/horizontalpodautoscalers
        body: {metadata: {name: a}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3, targetCPUUtilizationPercentage: 50}}
      - {get: /apis/autoscaling/v2/namespaces/$ns/horizontalpodautoscalers/a}
      - {get: /apis/autoscaling/v1/namespaces/$ns/horizontalpodautoscalers}
