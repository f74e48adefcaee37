/* What the test controllers share: caches of the Widgets and ConfigMaps in the namespace "default",
 * which watches keep up to date, and a loop that reconciles every Widget after each change. */
#pragma once

#include <stdbool.h>

#include "common/kube.h"

#define WIDGETS "/apis/example.test/v1/namespaces/default/widgets"
#define CONFIG_MAPS "/api/v1/namespaces/default/configmaps"
#define SECRETS "/api/v1/namespaces/default/secrets"

struct manager {
    struct kube kube;
    bool fixed;
    json_t *config_maps; /* the cache, by name */
};

/* Returns false to be called again a second later. */
typedef bool reconcile_fn(const struct manager *manager, const char *name, json_t *widget);

int manager_run(char **arguments, reconcile_fn *reconcile);

/* Returns the status. `name` may be NULL, and `body` is taken over. */
long manager_send(const struct manager *manager, const char *method, const char *collection,
                  const char *name, json_t *body);

/* Whether the object exists now, by this call or by an earlier one. */
bool manager_ensure(const struct manager *manager, const char *collection, const char *name);
