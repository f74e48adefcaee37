/* The broker's state, which is `call->state`. */
#pragma once

#include "apis/osb/catalog.h"
#include "apis/osb/settings.h"
#include "core/world.h"

enum osb_target {
    TARGET_INSTANCE,
    TARGET_BINDING,
    TARGET_CATALOG,
};

/* Where the instances, or the bindings, are stored. */
struct osb_collections {
    struct collection *live;
    struct collection *deleted; /* only `last_operation`, for late polls */
};

struct osb_broker {
    struct world *world;
    struct osb_settings settings;
    struct osb_catalog catalog;
    struct osb_collections collections[TARGET_CATALOG];
    json_t *running; /* by `operation`: its work, and how often each kind of call has met it */
    struct osb_conformance *conformance;
};
