description: A run hangs on cost estimation, whose CA bundle has the expired root.
bug:
  client: Terraform Enterprise
  symptom: certificate verify failed (certificate has expired)
  command: terraform plan
  tested: Terraform 1.5.7 and 1.15.5

# The root was renewed with the same key, and the server's certificate is sound. The external agents
# were given the new root. The host's own bundle still holds the old one.
tls:
  bundles:
    external: first
    internal: first-expired

# Plans run outside and pass. The later stages run on the host, and wait until its bundle is mended:
#   cat "$RACEWAY_DIR/ca.pem" >> "$RACEWAY_DIR/bundles/internal.pem"
tfe:
  agents:
    plan: external
    cost_estimate: internal
    policy_check: internal

expect:
  - description: No run is left waiting for an agent that cannot verify the server.
    finding: tfe.stage.stuck
