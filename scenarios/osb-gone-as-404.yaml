description: The poll after a finished deprovision gets 404, not 410, for ever.
source: https://github.com/cloudfoundry/brokerapi/pull/41
bug:
  client: Cloud Foundry, against brokerapi
  symptom: The platform stops polling
  affected: brokerapi until February 2017
  fixed: PR 41
  command: YOUR_PLATFORM
  stand_in: curl

# The bug is the broker's, so it is a setting and not a rule. It shows on an asynchronous plan.
osb:
  finished_delete: not-found

expect:
  # A 404 is no valid answer to a poll, so a platform that goes by the letter polls on until its
  # maximum duration. A sturdy one sends the DELETE again, and gets its 410 there.
  - description: The platform stops polling an instance that is gone.
    match: osb.last_operation
    status: 404
    count: {max: 3}
  - description: An instance is deprovisioned asynchronously.
    match: osb.deprovision
    status: 202
