define:
  deployments: $apps/deployments
  services: $core/services
  batch: /apis/batch/v1/namespaces/$ns
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec: {containers: [{name: c, image: "nginx:1"}]}
  once:
    spec: {restartPolicy: Never, containers: [{name: c, image: busybox}]}
  workload: {metadata: {name: a}, spec: {selector: $selector, template: $template}}
  ips: [body.spec.clusterIP, body.spec.clusterIPs.0]
  steps:
    - &deployment {post: $deployments, body: $workload, capture: {first: body.metadata.resourceVersion}}
cases:
  - name: a deployment gets its defaults
    steps: [*deployment]
  - name: a deployment that is recreated
    steps: [{post: $deployments, body: {metadata: {name: a}, spec: {selector: $selector, template: $template, strategy: {type: Recreate}}}}]
  - name: containers get their defaults
    steps:
      - post: $deployments
        body:
          metadata: {name: a}
          spec:
            selector: $selector
            template:
              metadata: {labels: {app: a}}
              spec:
                serviceAccountName: s
                volumes: [{name: v, configMap: {name: m}}]
                initContainers: [{name: i, image: "host:5000/init"}]
                containers:
                  - name: c
                    image: nginx:latest
                    ports: [{containerPort: 80}]
                    env: [{name: N, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
                    readinessProbe: {httpGet: {port: 80}}
  - name: a spec change counts a generation and a label does not
    steps:
      - *deployment
      - {patch: $deployments/a, body: {spec: {replicas: 2}}}
      - {patch: $deployments/a, body: {metadata: {labels: {a: b}}}}
  - name: an annotation of a deployment counts a generation
    steps: [*deployment, {patch: $deployments/a, body: {metadata: {annotations: {a: b}}}}]
  - name: only the status subresource writes the status
    steps:
      - *deployment
      - {patch: $deployments/a, body: {status: {replicas: 3}}}
      - {patch: $deployments/a/status, body: {spec: {replicas: 9}, status: {replicas: 3}}}
      - {get: $deployments/a/status}
  - name: a stale status conflicts
    steps:
      - *deployment
      - {patch: $deployments/a, body: {spec: {replicas: 2}}}
      - {patch: $deployments/a/status, body: {metadata: {resourceVersion: $first}, status: {replicas: 1}}, status: 409}
  - name: scale
    steps:
      - *deployment
      - {get: $deployments/a/scale}
      - {patch: $deployments/a/scale, body: {spec: {replicas: 3}}}
      - {put: $deployments/a/scale, body: {metadata: {name: a}, spec: {replicas: 0}}}
      - {get: $deployments/a, mask: body.metadata.managedFields}
  - name: a bad scale
    steps:
      - {get: $deployments/a/scale, status: 404}
      - *deployment
      - {put: $deployments/a/scale, body: {metadata: {name: a}, spec: {replicas: -1}}, status: 422}
      - {patch: $deployments/a/scale, body: {spec: {replicas: 3}}}
      - {put: $deployments/a/scale, body: {metadata: {name: a, resourceVersion: $first}}, status: 409}
  - name: a deployment without a selector
    steps: [{post: $deployments, body: {metadata: {name: a}, spec: {template: $template}}, status: 422}]
  - name: a selector that misses the template
    steps: [{post: $deployments, body: {metadata: {name: a}, spec: {selector: {matchLabels: {app: b}}, template: $template}}, status: 422}]
  - name: the selector is fixed
    steps:
      - *deployment
      - {patch: $deployments/a, body: {spec: {selector: {matchLabels: {x: y}}, template: {metadata: {labels: {x: y}}}}}, status: 422}
  - name: negative replicas
    steps: [*deployment, {patch: $deployments/a, body: {spec: {replicas: -1}}, status: 422}]
  - name: bad containers
    steps:
      - *deployment
      - {patch: $deployments/a, body: {spec: {template: {spec: {containers: []}}}}, status: 422}
      - {patch: $deployments/a, body: {spec: {template: {spec: {containers: [{name: c}]}}}}, status: 422}
      - {patch: $deployments/a, body: {spec: {template: {spec: {containers: [{name: C, image: i}]}}}}, status: 422}
  - name: deleting a deployment
    steps: [*deployment, {delete: $deployments/a, body: {propagationPolicy: Foreground}}]
  - name: a replica set
    steps: [{post: $apps/replicasets, body: $workload}]
  - name: a stateful set
    steps:
      - {post: $apps/statefulsets, body: $workload}
      - {patch: $apps/statefulsets/a, body: {spec: {serviceName: other}}, status: 422}
  - name: a daemon set
    steps:
      - post: $apps/daemonsets
        body: $workload
  - name: a job
    steps:
      - {post: $batch/jobs, body: {metadata: {name: j}, spec: {template: $once}}}
      - {delete: $batch/jobs/j, differs: {at: warnings, why: give no advice in `Warning` headers}}
  - name: a job must end
    steps: [{post: $batch/jobs, body: {metadata: {name: j}, spec: {template: $template}}, status: 422}]
  - name: a cron job
    steps: [{post: $batch/cronjobs, body: {metadata: {name: j}, spec: {schedule: "@daily", jobTemplate: {spec: {template: $once}}}}}]
  - name: a service
    steps:
      - {post: $services, body: {metadata: {name: s}, spec: {ports: [{port: 80}]}}, mask: $ips}
      - {put: $services/s, body: {metadata: {name: s}, spec: {ports: [{port: 81}]}}, mask: $ips}
      - {delete: $services/s, mask: $ips}
  - name: a headless service
    steps: [{post: $services, body: {metadata: {name: s}, spec: {clusterIP: None, selector: {app: a}}}}]
  - name: an external name
    steps: [{post: $services, body: {metadata: {name: s}, spec: {type: ExternalName, externalName: example.com}}}]
  - name: a load balancer
    steps:
      - post: $services
        body: {metadata: {name: s}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
        mask: [body.spec.clusterIP, body.spec.clusterIPs.0, body.spec.ports.0.nodePort]
  - name: a cluster IP is fixed and taken
    steps:
      - {post: $services, body: {metadata: {name: s}, spec: {clusterIP: 10.96.0.77, ports: [{port: 80}]}}}
      - {patch: $services/s, body: {spec: {clusterIP: 10.96.0.78}}, status: 422}
      - {post: $services, body: {metadata: {name: t}, spec: {clusterIP: 10.96.0.77, ports: [{port: 80}]}}, status: 422}
  - name: a node port is taken
    steps:
      - {post: $services, body: {metadata: {name: s}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30007}]}}, mask: $ips}
      - {post: $services, body: {metadata: {name: t}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30007}]}}, status: 422}
  - name: bad services
    steps:
      - {post: $services, body: {metadata: {name: s}}, status: 422}
      - {post: $services, body: {metadata: {name: 1s}, spec: {ports: [{port: 80}]}}, status: 422}
      - {post: $services, body: {metadata: {name: s}, spec: {ports: [{port: 80}, {port: 81}]}}, status: 422}
  - name: an ingress
    steps:
      - post: /apis/networking.k8s.io/v1/namespaces/$ns/ingresses
        body: {metadata: {name: i}, spec: {rules: [{host: example.com}]}}
  - name: a network policy
    steps:
      - post: /apis/networking.k8s.io/v1/namespaces/$ns/networkpolicies
        body: {metadata: {name: p}, spec: {podSelector: $selector, egress: [{ports: [{port: 53}]}]}}
  - name: a disruption budget
    steps: [{post: /apis/policy/v1/namespaces/$ns/poddisruptionbudgets, body: {metadata: {name: p}, spec: {minAvailable: 1}}}]
  - name: a quota
    steps: [{post: $core/resourcequotas, body: {metadata: {name: q}, spec: {hard: {pods: "5"}}}}, {delete: $core/resourcequotas/q}]
