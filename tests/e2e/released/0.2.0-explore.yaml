# Findings that `raceway explore` of 0.2.0 wrote. Never edit them.
# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-elbv2-add-tags.yaml --scratch -- COMMAND...
description: elbv2.AddTags on demo-aint is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-elbv2-add-tags
  description: elbv2.AddTags on demo-aint is refused once, with a 503.
  match: elbv2.AddTags
  object: demo-aint
  reply: {error: ServiceUnavailable}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-elbv2-create-target-group.yaml --scratch -- COMMAND...
description: elbv2.CreateTargetGroup on demo-aint is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-elbv2-create-target-group
  description: elbv2.CreateTargetGroup on demo-aint is refused once, with a 503.
  match: elbv2.CreateTargetGroup
  object: demo-aint
  reply: {error: ServiceUnavailable}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run hidden-elbv2-create-target-group-from-add-tags.yaml --scratch -- COMMAND...
description: elbv2.CreateTargetGroup on demo-aint is hidden once from elbv2.AddTags.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: hidden-elbv2-create-target-group-from-add-tags
  description: elbv2.CreateTargetGroup on demo-aint is hidden once from elbv2.AddTags.
  match: elbv2.CreateTargetGroup
  object: demo-aint
  lag: {from: elbv2.AddTags, calls: 1}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run lost-elbv2-add-tags.yaml --scratch -- COMMAND...
description: The answer to elbv2.AddTags on demo-aint is lost.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: lost-elbv2-add-tags
  description: The answer to elbv2.AddTags on demo-aint is lost.
  match: elbv2.AddTags
  object: demo-aint
  cut: {at: after, how: close}
  optional: true
---
# Found by raceway explore: failed with damage.
# The command exits with status 1.
# Target group demo-aint exists, and the client was never told so.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run lost-elbv2-create-target-group.yaml --scratch -- COMMAND...
description: The answer to elbv2.CreateTargetGroup on demo-aint is lost.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: lost-elbv2-create-target-group
  description: The answer to elbv2.CreateTargetGroup on demo-aint is lost.
  match: elbv2.CreateTargetGroup
  object: demo-aint
  cut: {at: after, how: close}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-k8s-serviceaccounts-create.yaml --scratch -- COMMAND...
description: k8s.serviceaccounts.create on default/scanner is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-k8s-serviceaccounts-create
  description: k8s.serviceaccounts.create on default/scanner is refused once, with a 503.
  match: k8s.serviceaccounts.create
  object: default/scanner
  reply: {error: ServiceUnavailable}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-k8s-serviceaccounts-token-create.yaml --scratch -- COMMAND...
description: k8s.serviceaccounts/token.create on default/scanner is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-k8s-serviceaccounts-token-create
  description: k8s.serviceaccounts/token.create on default/scanner is refused once, with a 503.
  match: k8s.serviceaccounts/token.create
  object: default/scanner
  reply: {error: ServiceUnavailable}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run hidden-k8s-rolebindings-create-from-authorizer.yaml --scratch -- COMMAND...
description: k8s.rolebindings.create on default/scanner is hidden once from the authorizer check.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: hidden-k8s-rolebindings-create-from-authorizer
  description: k8s.rolebindings.create on default/scanner is hidden once from the authorizer check.
  match: k8s.rolebindings.create
  object: default/scanner
  lag: {from: authorizer, calls: 1}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run hidden-k8s-roles-create-from-authorizer.yaml --scratch -- COMMAND...
description: k8s.roles.create on default/scanner is hidden once from the authorizer check.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: hidden-k8s-roles-create-from-authorizer
  description: k8s.roles.create on default/scanner is hidden once from the authorizer check.
  match: k8s.roles.create
  object: default/scanner
  lag: {from: authorizer, calls: 1}
  optional: true
---
# Found by raceway explore: failed with damage.
# The command exits with status 1.
# Service account default/scanner exists, and the client was never told so.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run lost-k8s-serviceaccounts-create.yaml --scratch -- COMMAND...
description: The answer to k8s.serviceaccounts.create on default/scanner is lost.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: lost-k8s-serviceaccounts-create
  description: The answer to k8s.serviceaccounts.create on default/scanner is lost.
  match: k8s.serviceaccounts.create
  object: default/scanner
  cut: {at: after, how: close}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-osb-catalog.yaml --scratch -- COMMAND...
description: osb.catalog is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-osb-catalog
  description: osb.catalog is refused once, with a 503.
  match: osb.catalog
  object: ''
  reply: {error: ServiceUnavailable}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 1.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-osb-provision.yaml --scratch -- COMMAND...
description: osb.provision on orders-db is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-osb-provision
  description: osb.provision on orders-db is refused once, with a 503.
  match: osb.provision
  object: orders-db
  reply: {error: ServiceUnavailable}
  optional: true
---
# Found by raceway explore: failed with damage.
# The command exits with status 1.
# Instance orders-db exists, and the client was never told so.
# osb.orphan on orders-db: the broker still has it, though the answer to its creation was lost
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run lost-osb-provision.yaml --scratch -- COMMAND...
description: The answer to osb.provision on orders-db is lost.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: lost-osb-provision
  description: The answer to osb.provision on orders-db is lost.
  match: osb.provision
  object: orders-db
  cut: {at: after, how: close}
  optional: true

# What a correct client does. These fail the run even if the command exits 0.
expect:
- description: The client keeps this duty.
  finding: osb.orphan
  level: warning
---
# Found by raceway explore: succeeded wrongly.
# The command exits 0, although it has gone wrong.
# Some binding that a clean run creates is left out.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-osb-bind-gap.yaml --scratch -- COMMAND...
description: osb.bind on db-*-*/web is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-osb-bind
  description: osb.bind on db-*-*/web is refused once, with a 503.
  match: osb.bind
  object: db-*-*/web
  per: rule
  reply: {error: ServiceUnavailable}
  optional: true

# What a correct client does. These fail the run even if the command exits 0.
expect:
- description: No step is left out.
  match: osb.bind
  status: '2xx'
  lost: any
  total: {min: 1}
---
# Found by raceway explore: succeeded wrongly.
# The command exits 0, although it has gone wrong.
# osb.duty.unbind_first on db-31225-4efc55ff: osb.deprovision came before the deletion of the binding web
# osb.duty.remember on db-31225-4efc55ff/web: its instance was deprovisioned after a failed delete of it
# osb.orphan on db-31225-4efc55ff/web: the broker had it until its instance was deprovisioned, though its delete got a 5xx or an unknown 2xx
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-osb-unbind-breach.yaml --scratch -- COMMAND...
description: osb.unbind on db-*-*/web is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-osb-unbind
  description: osb.unbind on db-*-*/web is refused once, with a 503.
  match: osb.unbind
  object: db-*-*/web
  per: rule
  reply: {error: ServiceUnavailable}
  optional: true

# What a correct client does. These fail the run even if the command exits 0.
expect:
- description: The client keeps this duty.
  finding: osb.duty.unbind_first
  level: breach
- description: The client keeps this duty.
  finding: osb.duty.remember
  level: breach
- description: The client keeps this duty.
  finding: osb.orphan
  level: warning
---
# Found by raceway explore: succeeded wrongly.
# The command exits 0, although it has gone wrong.
# osb.orphan on db-31024-327fccc0/web: the broker had it until its instance was deprovisioned, though the answer to its creation was lost
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run lost-osb-bind-breach.yaml --scratch -- COMMAND...
description: The answer to osb.bind on db-*-*/web is lost.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: lost-osb-bind
  description: The answer to osb.bind on db-*-*/web is lost.
  match: osb.bind
  object: db-*-*/web
  per: rule
  cut: {at: after, how: close}
  optional: true

# What a correct client does. These fail the run even if the command exits 0.
expect:
- description: The client keeps this duty.
  finding: osb.orphan
  level: warning
---
# Found by raceway explore: succeeded wrongly.
# The command exits 0, although it has gone wrong.
# osb.duty.unbind_first on db-31070-5caa7012: osb.deprovision came before the deletion of the binding web
# osb.duty.remember on db-31070-5caa7012/web: its instance was deprovisioned after a failed delete of it
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run lost-osb-unbind-breach.yaml --scratch -- COMMAND...
description: The answer to osb.unbind on db-*-*/web is lost.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: lost-osb-unbind
  description: The answer to osb.unbind on db-*-*/web is lost.
  match: osb.unbind
  object: db-*-*/web
  per: rule
  cut: {at: after, how: close}
  optional: true

# What a correct client does. These fail the run even if the command exits 0.
expect:
- description: The client keeps this duty.
  finding: osb.duty.unbind_first
  level: breach
- description: The client keeps this duty.
  finding: osb.duty.remember
  level: breach
---
# Found by raceway explore: succeeded wrongly.
# The command exits 0, although it has gone wrong.
# Some binding that a clean run creates is left out.
# osb.duty.no_mitigation on db-31281-4554ea21/web: osb.unbind cleaned up after ConcurrencyError
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run rival-osb-bind-gap.yaml --scratch -- COMMAND...
description: Another writer gets in before osb.bind on db-*-*/web.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: rival-osb-bind
  description: Another writer gets in before osb.bind on db-*-*/web.
  match: osb.bind
  object: db-*-*/web
  per: rule
  reply: {error: ConcurrencyError}
  optional: true

# What a correct client does. These fail the run even if the command exits 0.
expect:
- description: No step is left out.
  match: osb.bind
  status: '2xx'
  lost: any
  total: {min: 1}
- description: The client keeps this duty.
  finding: osb.duty.no_mitigation
  level: breach
---
# Found by raceway explore: succeeded wrongly.
# The command exits 0, although it has gone wrong.
# osb.duty.unbind_first on db-31312-dce3605f: osb.deprovision came before the deletion of the binding web
# osb.duty.remember on db-31312-dce3605f/web: its instance was deprovisioned after a failed delete of it
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run rival-osb-unbind-breach.yaml --scratch -- COMMAND...
description: Another writer gets in before osb.unbind on db-*-*/web.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: rival-osb-unbind
  description: Another writer gets in before osb.unbind on db-*-*/web.
  match: osb.unbind
  object: db-*-*/web
  per: rule
  reply: {error: ConcurrencyError}
  optional: true

# What a correct client does. These fail the run even if the command exits 0.
expect:
- description: The client keeps this duty.
  finding: osb.duty.unbind_first
  level: breach
- description: The client keeps this duty.
  finding: osb.duty.remember
  level: breach
---
# Found by raceway explore: failed cleanly.
# The command exits with status 22.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-k8s-configmaps-create.yaml --scratch -- COMMAND...
description: k8s.configmaps.create on default/a is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-k8s-configmaps-create
  description: k8s.configmaps.create on default/a is refused once, with a 503.
  match: k8s.configmaps.create
  object: default/a
  reply: {error: ServiceUnavailable}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 22.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-k8s-configmaps-delete.yaml --scratch -- COMMAND...
description: k8s.configmaps.delete on default/a is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-k8s-configmaps-delete
  description: k8s.configmaps.delete on default/a is refused once, with a 503.
  match: k8s.configmaps.delete
  object: default/a
  reply: {error: ServiceUnavailable}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 22.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-k8s-configmaps-get.yaml --scratch -- COMMAND...
description: k8s.configmaps.get on default/a is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-k8s-configmaps-get
  description: k8s.configmaps.get on default/a is refused once, with a 503.
  match: k8s.configmaps.get
  object: default/a
  reply: {error: ServiceUnavailable}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 22.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run error-k8s-configmaps-update.yaml --scratch -- COMMAND...
description: k8s.configmaps.update on default/a is refused once, with a 503.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: error-k8s-configmaps-update
  description: k8s.configmaps.update on default/a is refused once, with a 503.
  match: k8s.configmaps.update
  object: default/a
  reply: {error: ServiceUnavailable}
  optional: true
---
# Found by raceway explore: failed with damage.
# The command exits with status 52.
# Config map default/a exists, and the client was never told so.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run lost-k8s-configmaps-create.yaml --scratch -- COMMAND...
description: The answer to k8s.configmaps.create on default/a is lost.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: lost-k8s-configmaps-create
  description: The answer to k8s.configmaps.create on default/a is lost.
  match: k8s.configmaps.create
  object: default/a
  cut: {at: after, how: close}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 52.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run lost-k8s-configmaps-delete.yaml --scratch -- COMMAND...
description: The answer to k8s.configmaps.delete on default/a is lost.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: lost-k8s-configmaps-delete
  description: The answer to k8s.configmaps.delete on default/a is lost.
  match: k8s.configmaps.delete
  object: default/a
  cut: {at: after, how: close}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 52.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run lost-k8s-configmaps-update.yaml --scratch -- COMMAND...
description: The answer to k8s.configmaps.update on default/a is lost.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: lost-k8s-configmaps-update
  description: The answer to k8s.configmaps.update on default/a is lost.
  match: k8s.configmaps.update
  object: default/a
  cut: {at: after, how: close}
  optional: true
---
# Found by raceway explore: failed cleanly.
# The command exits with status 22.
#
# This fails while the bug is there, and passes once it is fixed:
#   raceway run rival-k8s-configmaps-update.yaml --scratch -- COMMAND...
description: Another writer gets in before k8s.configmaps.update on default/a.

# A rule is optional so that a fix may also be to leave its call out.
faults:
- name: rival-k8s-configmaps-update
  description: Another writer gets in before k8s.configmaps.update on default/a.
  match: k8s.configmaps.update
  object: default/a
  interleave:
    call: k8s.configmaps.patch
    with:
      metadata:
        name: '${object.name}'
        namespace: '${object.namespace}'
        annotations:
          raceway.test/other-writer: was here
  optional: true
