#include "apis/k8s/kinds/kinds.h"

static void validate(const struct write *write, json_t *causes)
{
    check_at_least(write->object, "spec.leaseDurationSeconds", 1, causes);
    check_at_least(write->object, "spec.leaseTransitions", 0, causes);
}

const struct kind lease_kind = {
    "coordination.k8s.io",
    "v1",
    "Lease",
    "leases",
    .namespaced = true,
    .create_on_update = true,
    .needs_version = true,
    .takes_any_finalizer = true,
    .validate = validate,
};
