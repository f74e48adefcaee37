/* Binding a Pod to a node, and evicting it. */
#pragma once

#include "apis/k8s/kind.h"

/* `bindings` is an older path to the same as pods/binding. */
extern const struct kind binding_kind, eviction_kind;

void binding_handle(struct call *call);
void eviction_handle(struct call *call);

#define SUBRESOURCE_BINDING                                                                        \
    {                                                                                              \
        "binding", &binding_kind, WORDS("create"), binding_handle                                  \
    }
#define SUBRESOURCE_EVICTION                                                                       \
    {                                                                                              \
        "eviction", &eviction_kind, WORDS("create"), eviction_handle                               \
    }
