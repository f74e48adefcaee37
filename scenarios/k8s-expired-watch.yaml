description: A watch resumes from an expired version, and gets 410 as an event.
source: https://github.com/kubernetes-client/python-base/pull/199
bug:
  client: Kubernetes Python client
  symptom: Every watch is a valid request
  affected: reported in 2020
  fixed: releases that raise the 410, if the caller lists again
  command: python3 YOUR_WATCHER
  tested: "22.6"
  stand_in: curl for an affected release

faults:
  # The first watch ends, as every watch does sooner or later.
  - name: disconnect
    match: k8s.*.watch
    per: rule
    cut: after
  # By the time the client is back, its version has been compacted away. The answer is a 200 whose
  # one event is an ERROR with code 410, and it stays so until the client has listed again.
  - name: compaction
    match: k8s.*.watch
    per: rule
    # These name no version, so nothing can have expired. The last is what the buggy client sends.
    except:
      - where: {resourceVersion: null}
      - where: {resourceVersion: 0}
      - where: {resourceVersion: None}
    times: {until: k8s.*.list}
    reply: {error: Expired}

expect:
  # The buggy client reads its next version from the ERROR event, which has none.
  - description: Every watch is a valid request.
    match: k8s.*.watch
    status: [4xx, 5xx]
    total: 0
