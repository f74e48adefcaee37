description: A custom resource is sent before its new CRD is established.
source:
  - https://github.com/helm/helm/issues/4925
  - https://github.com/helm/helm/pull/32672
bug:
  client: Helm
  symptom: no matches for kind
  affected: Helm 2 in 2018, and again 4.2.0
  fixed: Helm 3, which waits for the CRD
  command: helm install RELEASE CHART
  tested: 3.19.0 and 4.2.0

faults:
  # Each new CRD stays unestablished until it has been read twice. A client that waits for the
  # Established condition reads it that often. A client that goes straight on cannot find the kind.
  # The limit is for a client that polls many CRDs, one after another.
  - name: slow-establishment
    match: [k8s.customresourcedefinitions.create, k8s.customresourcedefinitions.patch]
    settle: {calls: 2, limit: 10s}
