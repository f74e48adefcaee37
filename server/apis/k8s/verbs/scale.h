/* The scale subresource: a Scale that stands for a few fields of its parent. */
#pragma once

#include "apis/k8s/kind.h"

/* The scale subresource of a kind with spec.replicas, or of a definition that says where that is.
 */
extern const struct kind scale_kind;
void scale_handle(struct call *call);
#define SUBRESOURCE_SCALE                                                                          \
    {                                                                                              \
        .name = "scale", .kind = &scale_kind, .handle = scale_handle                               \
    }
