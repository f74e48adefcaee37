description: A create fails over a conflict on the namespace's ResourceQuota.
source: https://github.com/helm/helm/issues/9710
bug:
  client: Helm
  symptom: Operation cannot be fulfilled on resourcequotas
  affected: up to 3.16.4, and 4.0.0 to 4.2.3
  fixed: 3.17.0 and 4.2.4
  command: helm install RELEASE CHART
  tested: 3.16.4, 3.17.1 and 4.2.0

faults:
  # Creates that run side by side all update the quota's usage, and the loser is refused with nothing
  # stored. Helm 3 creates with POST, and Helm 4 with a server-side apply, which is a patch.
  # Secrets are left out, since Helm keeps its own record in one.
  - name: quota-conflict
    match: [k8s.services.*, k8s.configmaps.*, k8s.pods.*, k8s.persistentvolumeclaims.*]
    effect: [create, update]
    per: rule
    # The exact body matters: the conflict is about another object, and Helm 4.2.4 goes by its text.
    reply:
      status: 409
      body:
        apiVersion: v1
        kind: Status
        metadata: {}
        status: Failure
        code: 409
        reason: Conflict
        details: {kind: resourcequotas, name: quota}
        message: >-
          Operation cannot be fulfilled on resourcequotas "quota": the object has been modified;
          please apply your changes to the latest version and try again

expect:
  - description: Each object is written in the end.
    match: [k8s.services.*, k8s.configmaps.*, k8s.pods.*, k8s.persistentvolumeclaims.*]
    effect: [create, update]
    status: 2xx
    count: {min: 1}
