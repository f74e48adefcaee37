description: The cleanup after a timeout is refused, since the provision still runs.
source: https://github.com/cloudfoundry/cloud_controller_ng/issues/1091
bug:
  client: Cloud Foundry's Cloud Controller
  symptom: The broker is left with no orphan
  affected: reported in 2018
  command: YOUR_PLATFORM
  stand_in: curl

faults:
  # The broker accepts the provision, but its answer is held back until the platform has given up
  # and sent its cleanup. That suits any client's timeout.
  - name: late-answer
    match: osb.provision
    hold: {at: after, until: {match: osb.deprovision, object: same}}
  # On an asynchronous plan, the work goes on until that cleanup has been refused, and then succeeds.
  - name: still-running
    match: osb.provision
    settle: {until: {match: osb.deprovision, object: same, at: after}}

expect:
  # A correct platform repeats the cleanup until it goes through.
  - description: The broker is left with no orphan.
    finding: osb.orphan
