description: Another writer changes a Role between a client's read and its update.
source: https://github.com/kubernetes/kubernetes/pull/133323
bug:
  client: kubectl
  symptom: the object has been modified
  affected: up to 1.34
  fixed: 1.35.0
  command: kubectl auth reconcile -f rbac.yaml
  tested: 1.34.3
  stand_in: three attempts with 1.34.3 for a fixed release

faults:
  # The other write is real, so the conflict is too: sending the same request again does not help,
  # and the client has to read the role anew. For a ClusterRole, change both operations.
  - name: another-writer
    match: k8s.roles.update
    interleave:
      call: k8s.roles.patch
      with:
        metadata:
          namespace: ${object.namespace}
          name: ${object.name}
          annotations: {example.com/seen-at: "${request.metadata.resourceVersion}"}

expect:
  - description: Each role is updated in the end.
    match: k8s.roles.update
    status: 200
    count: {min: 1}
