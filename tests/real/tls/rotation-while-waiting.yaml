description: The CA rotates while a client waits for a Deployment.
faults:
  # It becomes ready only once the client has connected under the new CA.
  - name: slow-rollout
    match: [k8s.deployments.create, k8s.deployments.patch]
    settle:
      until: {match: tls.handshake, where: {issuer: second}, status: 200, at: after, limit: 10m}
  - name: rotation
    match: k8s.deployments.watch
    per: rule
    cert: {issuer: second, connections: drop}
