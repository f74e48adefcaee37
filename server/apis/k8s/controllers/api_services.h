/* Keeps the condition Available of each APIService. No server runs behind any Service. */
#pragma once

#include "apis/k8s/cluster.h"

void api_services_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                         json_t *after);

/* Visits the stored APIServices. */
struct scan api_services_scan(const struct cluster *cluster);

/* Whether the APIService leads to a Service, and Raceway does not serve that version itself. */
bool api_service_lacks_backend(const struct cluster *cluster, json_t *api_service);
