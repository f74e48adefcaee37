/* Gives each Widget a ConfigMap and then a Secret. The bug: it takes the ConfigMap for a sign that
 * both exist, which is wrong if it has crashed in between. */
#include "common/client.h"
#include "manager.h"

static bool reconcile(const struct manager *manager, const char *name, json_t *widget)
{
    (void)widget;
    if (!manager->fixed && json_object_get(manager->config_maps, name) != NULL)
        return true;
    while (!manager_ensure(manager, CONFIG_MAPS, name) || !manager_ensure(manager, SECRETS, name))
        sleep_ms(1000);
    return true;
}

int main(int count, char **arguments)
{
    (void)count;
    return manager_run(arguments, reconcile);
}
