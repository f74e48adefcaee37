/* serviceaccounts/token. */
#include "apis/k8s/auth/auth.h"
#include "apis/k8s/auth/tokens.h"
#include "apis/k8s/body.h"
#include "apis/k8s/object.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/verbs/write.h"
#include "base/read.h"
#include "base/text.h"

#define SHORTEST_SECONDS 600
#define USUAL_SECONDS 3600

static void set_defaults(json_t *token_request)
{
    json_t *spec = value_ensure(token_request, "spec", json_object);
    if (!json_is_integer(json_object_get(spec, "expirationSeconds")))
        json_object_set_new(spec, "expirationSeconds", json_integer(USUAL_SECONDS));
}

const struct kind token_request_kind = {
    .group = AUTHENTICATION_GROUP,
    .version = "v1",
    .name = "TokenRequest",
    .set_defaults = set_defaults,
};

static json_t *check_request(const struct request *request, const json_t *token_request)
{
    const char *name = object_text(token_request, "name");
    const json_t *seconds = value_at(token_request, "spec.expirationSeconds");
    json_t *causes = json_array();
    if (name[0] != '\0' && !text_is(name, request->name)) {
        cause_invalid_text(causes, name, "must match the service account name if specified",
                           "metadata.name");
        return status_invalid((struct subject){AUTHENTICATION_GROUP, "TokenRequest", request->name},
                              causes);
    }
    if (json_integer_value(seconds) < SHORTEST_SECONDS)
        cause_invalid(causes, seconds, "may not specify a duration less than 10 minutes",
                      "spec.expirationSeconds");
    if (json_integer_value(seconds) > TOKEN_MAX_SECONDS)
        cause_invalid(causes, seconds, "may not specify a duration larger than 2^32 seconds",
                      "spec.expirationSeconds");
    return status_invalid((struct subject){AUTHENTICATION_GROUP, "TokenRequest", ""}, causes);
}

static json_t *find_holder(struct call *call, const json_t *reference, struct token_order *order)
{
    const char *api_version = value_text_or(reference, "apiVersion", "");
    const char *kind = value_text_or(reference, "kind", "");
    const char *name = value_text_or(reference, "name", ""), *uid = value_text(reference, "uid");
    if (strchr(api_version, '/') == NULL &&
        (text_is(kind, "Pod") || text_is(kind, "Secret") || text_is(kind, "Node")))
        order->holder_resource = cluster_find_kind(cluster_of(call), "v1", kind);
    const struct resource *resource = order->holder_resource;
    if (resource == NULL)
        return status_bad_request("cannot bind token to object of type %s%s, Kind=%s",
                                  strchr(api_version, '/') == NULL ? "/" : "", api_version, kind);
    order->holder = resource_get(
        resource, &call->view, resource->kind->namespaced ? request_of(call)->namespace : "", name);
    if (order->holder == NULL)
        return status_not_found(resource_subject(resource, name));
    const char *account = request_of(call)->name;
    if (text_is(kind, "Pod") &&
        !text_is(value_text_at(order->holder, "spec.serviceAccountName"), account))
        return status_bad_request("cannot bind token for serviceaccount \"%s\" to pod running with "
                                  "different serviceaccount name.",
                                  account);
    if (uid != NULL && !text_is(uid, object_text(order->holder, "uid")))
        return status_conflict((struct subject){"", kind, name},
                               "the UID in the bound object reference (%s) does not match the UID "
                               "in record. The object might have been deleted and then recreated",
                               uid);
    return NULL;
}

static json_t *fill_in(struct call *call, json_t *token_request)
{
    const struct request *request = request_of(call);
    json_t *spec = json_object_get(token_request, "spec");
    json_t *reference = json_object_get(spec, "boundObjectRef");
    if (json_array_size(json_object_get(spec, "audiences")) == 0)
        json_object_set_new(spec, "audiences", json_pack("[s]", TOKEN_ISSUER));
    struct token_order order = {
        .account = resource_get(request->resource, &call->view, request->namespace, request->name),
        .audiences = json_object_get(spec, "audiences"),
        .lifetime_seconds = value_integer(spec, "expirationSeconds"),
    };
    if (order.account == NULL)
        return status_not_found(resource_subject(request->resource, request->name));
    json_t *status = check_request(request, token_request);
    if (status == NULL && json_is_object(reference))
        status = find_holder(call, reference, &order);
    if (status != NULL)
        return status;

    int64_t now = clock_now_ms(&call->world->clock);
    json_t *metadata = object_metadata(token_request);
    value_copy_members(metadata, object_metadata(order.account), WORDS("name", "namespace", "uid"));
    json_object_set_new(metadata, "creationTimestamp", timestamp_new(now));
    json_object_set_new(token_request, "status",
                        json_pack("{soso}", "token", token_issue(cluster_of(call), &order),
                                  "expirationTimestamp",
                                  timestamp_new(now + order.lifetime_seconds * 1000)));
    return NULL;
}

void auth_request_token(struct call *call)
{
    struct write write = write_begin(call);
    json_t *status = body_object(call, &token_request_kind, &write.object);
    if (status == NULL)
        status = write_check_namespace(&write, write.object);
    if (status == NULL) {
        write_track_fields(&write);
        status = fill_in(call, write.object);
    }
    if (!status_send(call, status))
        reply_value(call, 201, write.object);
    write_free(&write);
}
