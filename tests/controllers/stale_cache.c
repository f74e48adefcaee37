/* Gives each Widget a ConfigMap and marks it Ready. If that ConfigMap goes, it marks the Widget
 * Failed for good. The bug: it believes its cache, which may not have the new ConfigMap yet. */
#include <stdlib.h>
#include <string.h>

#include "common/client.h"
#include "manager.h"

static bool set_phase(const struct manager *manager, const char *name, const char *phase)
{
    char *status = format("%s/status", name);
    bool set = manager_send(manager, "PATCH", WIDGETS, status,
                            json_pack("{s{ss}}", "status", "phase", phase)) == 200;
    free(status);
    return set;
}

static bool reconcile(const struct manager *manager, const char *name, json_t *widget)
{
    const char *phase =
        json_string_value(json_object_get(json_object_get(widget, "status"), "phase"));
    if (phase == NULL)
        return manager_ensure(manager, CONFIG_MAPS, name) && set_phase(manager, name, "Ready");
    if (strcmp(phase, "Ready") != 0 || json_object_get(manager->config_maps, name) != NULL)
        return true;
    long status = manager->fixed ? manager_send(manager, "GET", CONFIG_MAPS, name, NULL) : 404;
    return status == 200 || (status == 404 && set_phase(manager, name, "Failed"));
}

int main(int count, char **arguments)
{
    (void)count;
    return manager_run(arguments, reconcile);
}
