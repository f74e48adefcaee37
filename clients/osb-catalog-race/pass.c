#include "pass.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/client.h"
#include "instance.h"

json_t *pass_read(struct pass *pass, const char *reason, char *path)
{
    struct kube_reply reply = kube_send(pass->kube, "GET", path, NULL);
    free(path);
    if (reply.status == 200)
        return reply.body;
    pass_warn(pass, reason, object_text(reply.body, "message"));
    json_decref(reply.body);
    return NULL;
}

bool pass_write(struct pass *pass, const char *subresource)
{
    const char *name = object_text(pass->instance, "metadata.name");
    char *path = format(CATALOG_API "/namespaces/%s/serviceinstances/%s/%s",
                        object_text(pass->instance, "metadata.namespace"), name, subresource);
    struct kube_reply reply = kube_send(pass->kube, "PUT", path, json_incref(pass->instance));
    free(path);
    if (reply.status == 200 || reply.status == 409)
        pass->cache_is_behind = true;
    if (reply.status != 200) {
        printf("%s: its %s was not written: %s\n", name, subresource,
               reply.status == 409 ? "this copy is stale" : object_text(reply.body, "message"));
        json_decref(reply.body);
        return false;
    }
    json_decref(pass->instance);
    pass->instance = reply.body;
    return true;
}

void pass_warn(struct pass *pass, const char *reason, const char *message)
{
    recorder_add(pass->recorder, pass->instance, "Warning", reason, message);
    if (instance_set_condition(pass->instance, "Ready", false, reason, message))
        pass_write(pass, "status");
}

void pass_free(struct pass *pass)
{
    json_decref(pass->instance);
    json_decref(pass->parameters);
}
