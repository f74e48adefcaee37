description: A new certificate is not valid yet on a client whose clock is behind.
source: https://github.com/skupperproject/skupper/issues/456
bug:
  client: Skupper
  symptom: not yet valid
  command: kubectl get --raw /version
  stand_in: kubectl 1.34.3 and curl

# The certificate dates from the issuer's "now", which is still to come for the client.
tls:
  leaf: not-yet-valid

faults:
  # The client's clock catches up after it has refused two handshakes. Counting those, not seconds,
  # makes a client that gives up fail on a slow machine too. The rule is optional since such a
  # client never comes this far.
  - name: clock-catches-up
    match: tls.handshake
    per: rule
    skip: 2
    optional: true
    cert: {leaf: valid}

expect:
  - description: The client tries again until the certificate is valid.
    match: tls.handshake
    status: 200
