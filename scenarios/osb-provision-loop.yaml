description: Every provision fails, and the platform cleans up and retries without end.
source: https://github.com/kubernetes-retired/service-catalog/issues/2505
bug:
  client: Kubernetes service catalog
  symptom: The platform gives up
  affected: reported in November 2018
  command: YOUR_PLATFORM
  stand_in: curl

faults:
  # On an asynchronous plan, each provision is accepted, and its poll then says `failed`.
  - name: always-fails
    match: osb.provision
    times: always
    settle: {outcome: failed, message: The region is full.}

expect:
  # `total` and not `count`, since a platform may take a new id for each attempt. For a controller
  # that never exits, add --timeout.
  - description: The platform gives up after a few attempts.
    match: osb.provision
    total: {min: 1, max: 5}
  - description: Each failed instance is cleaned up.
    finding: osb.orphan
