# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-k8s-configmaps-list.yaml --scratch -- COMMAND...
description: k8s.configmaps.list on default is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-k8s-configmaps-list
  description: k8s.configmaps.list on default is refused once, with a 503.
  match: k8s.configmaps.list
  object: default
  reply: {error: ServiceUnavailable}
  optional: true
