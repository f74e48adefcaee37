<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by Raceway. -->
<testsuites>
  <testsuite name="k8s.configmaps.list on default is refused once, with a 503." tests="2" failures="1" errors="0" skipped="0">
    <testcase classname="raceway.command" name="the command succeeds"><failure message="the command exited with status 1">k8s.configmaps.list on default was made to fail with 503 ServiceUnavailable (rule error-k8s-configmaps-list).
</failure></testcase>
    <testcase classname="raceway.faults" name="error-k8s-configmaps-list fires"><system-out>k8s.configmaps.list on default was made to fail with 503 ServiceUnavailable (rule error-k8s-configmaps-list)</system-out></testcase>
    <system-out>raceway: k8s.configmaps.list on default was made to fail with 503 ServiceUnavailable (rule error-k8s-configmaps-list).
raceway: fault error-k8s-configmaps-list (reply) fired 1 time
raceway:   k8s.configmaps.list on default -&gt; 503 ServiceUnavailable
raceway: 1 call, seed 0, fingerprint 9f4fc419bddc57aa
raceway: the command exited with status 1
</system-out>
  </testsuite>
</testsuites>
