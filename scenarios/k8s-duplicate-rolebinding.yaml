description: A chart renders one binding twice, so Helm 3 fails, and then passes.
source: https://github.com/1Password/connect-helm-charts
bug:
  client: Helm
  symptom: No binding is created twice
  affected: Helm 3
  fixed: render each binding once
  command: helm install RELEASE CHART
  tested: 3.9.0, 3.19.0 and 4.2.0

# No fault is injected. A create that is atomic, and a cluster that keeps what a failed attempt
# left behind, are all that this bug needs. docs/guides/helm-duplicate-binding.md walks through it.
expect:
  # Helm 3's install sends both copies, and one is refused. Its upgrade sends only the first and
  # then raises an error of its own, so there the run fails by Helm's exit status alone.
  # Helm 4 applies both with PATCH, which is harmless. So is creating a binding after deleting it.
  - description: No binding is created twice.
    match: [k8s.rolebindings.create, k8s.clusterrolebindings.create]
    error: AlreadyExists
    count: 0
  # Without this, a client that made no binding at all would pass.
  - description: A binding is made, by create or by apply.
    match: [k8s.rolebindings.*, k8s.clusterrolebindings.*]
    effect: write
    status: 201
