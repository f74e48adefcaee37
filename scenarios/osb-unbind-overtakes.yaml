description: A proxy answers 502, and the bind goes through after its cleanup.
source: https://github.com/GoogleCloudPlatform/gcp-service-broker/issues/119
bug:
  client: Cloud Foundry
  symptom: No credentials are left behind
  affected: reported in 2017
  command: YOUR_PLATFORM
  stand_in: curl

faults:
  # The answer goes out at once, and the request takes effect later: just after the first unbind has
  # been told that there is no such binding.
  - name: slow-bind
    match: osb.bind
    reply:
      error: BadGateway
      commit: {until: {match: osb.unbind, object: same, at: after}}

expect:
  # The specification lets a platform stop at the first 410. Only one that looks again is safe.
  - description: No credentials are left behind.
    finding: osb.orphan
