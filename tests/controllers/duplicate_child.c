/* Gives each Widget one ConfigMap with a generated name. The bug: it sends a create that has failed
 * again at once, although only the answer may have been lost. */
#include <stdlib.h>

#include "common/client.h"
#include "manager.h"

static bool reconcile(const struct manager *manager, const char *name, json_t *widget)
{
    (void)widget;
    char *path = format(CONFIG_MAPS "?labelSelector=widget%%3D%s", name);
    struct kube_reply children = kube_send(&manager->kube, "GET", path, NULL);
    bool done = json_array_size(json_object_get(children.body, "items")) > 0;
    json_decref(children.body);
    free(path);
    for (int tries = manager->fixed ? 1 : 3; children.status == 200 && !done && tries > 0; tries--)
        done = manager_send(manager, "POST", CONFIG_MAPS, NULL,
                            json_pack("{s{ss+ s{ss}}}", "metadata", "generateName", name, "-",
                                      "labels", "widget", name)) == 201;
    return done;
}

int main(int count, char **arguments)
{
    (void)count;
    return manager_run(arguments, reconcile);
}
