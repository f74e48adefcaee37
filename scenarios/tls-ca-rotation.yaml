description: A running client never reloads its CA file, and fails after a rotation.
source: https://github.com/kubernetes/kubernetes/issues/119483
bug:
  client: client-go
  symptom: certificate signed by unknown authority
  affected: up to 0.35
  fixed: 0.36.0
  command: kubectl get configmaps --watch
  tested: kubectl 1.34.3
  stand_in: curl, for the fixed client

faults:
  # The client has read ca.pem and connected. During its first list the server moves to a new CA,
  # and ca.pem is rewritten. The list is still answered; the next request needs a new connection.
  - name: rotation
    match: k8s.*.list
    per: rule
    cert: {issuer: second, connections: drop}

expect:
  # A correct client may be turned away first, as long as it reads the file again in the end.
  - description: The client connects under the new CA.
    match: tls.handshake
    where: {issuer: second}
    status: 200
