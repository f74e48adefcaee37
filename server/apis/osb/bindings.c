/* Creating, rotating and fetching service bindings. */
#include "apis/osb/handlers.h"
#include "apis/osb/operation.h"
#include "base/hash.h"
#include "core/ids.h"

#define PREDECESSOR "predecessor_binding_id"

/* What makes two binds the same, and what a successor inherits. */
static const char *const attributes[] = {"service_id", "plan_id",    "app_guid", "bind_resource",
                                         "context",    "parameters", NULL};

static json_t *binding_body(const struct call *call, const json_t *binding)
{
    int version = osb_request_of(call)->version;
    json_t *body = value_copy_members(
        json_object(), binding,
        WORDS("credentials", "syslog_drain_url", "route_service_url", "volume_mounts"));
    if (version >= SINCE_ENDPOINTS)
        value_copy_members(body, binding, WORDS("endpoints"));
    if (version >= SINCE_EXPIRY && value_text(binding, "expires_at") != NULL)
        value_copy_members(value_ensure(body, "metadata", json_object), binding,
                           WORDS("expires_at", version >= SINCE_RENEWAL ? "renew_before" : NULL));
    return body;
}

static void add_access(json_t *binding, const struct osb_plan *plan, const char *resource_id,
                       uint64_t id)
{
    char user[ID_HEX_SIZE], password[ID_HEX_SIZE];
    char *host = xasprintf("%s.broker.invalid", resource_id);
    id_hex(id, user);
    id_hex(hash_text(id, "password"), password);
    json_object_set_new(binding, "credentials",
                        plan->credentials != NULL
                            ? json_incref(plan->credentials)
                            : json_pack("{so ss si ss ss}", "uri",
                                        json_sprintf("https://%s:%s@%s", user, password, host),
                                        "host", host, "port", 443, "username", user, "password",
                                        password));
    json_object_set_new(binding, "endpoints",
                        json_pack("[{ss s[s]}]", "host", host, "ports", "443"));

    json_t *permissions = json_object_get(plan->service, "requires");
    if (value_has_text(permissions, "syslog_drain"))
        json_object_set_new(binding, "syslog_drain_url",
                            json_sprintf("syslog-tls://%s:6514", host));
    if (value_has_text(permissions, "route_forwarding") && value_at(binding, "bind_resource.route"))
        json_object_set_new(binding, "route_service_url", json_sprintf("https://%s", host));
    if (value_has_text(permissions, "volume_mount"))
        json_object_set_new(binding, "volume_mounts",
                            json_pack("[{ss ss ss ss s{ss}}]", "driver", "raceway", "container_dir",
                                      "/data", "mode", "rw", "device_type", "shared", "device",
                                      "volume_id", resource_id));
    free(host);
}

/* Renewal is due with a fifth of the lifetime left. */
static void add_expiry(json_t *binding, int64_t now_ms, int64_t lifetime_ms)
{
    char text[TIME_TEXT_SIZE];
    json_object_set_new(binding, "expires_at",
                        json_string(text_from_time((now_ms + lifetime_ms) * 1000, 1, text)));
    json_object_set_new(
        binding, "renew_before",
        json_string(text_from_time((now_ms + lifetime_ms - lifetime_ms / 5) * 1000, 1, text)));
}

/* The binding that is to be succeeded, or NULL with the response set. */
static const json_t *find_predecessor(struct call *call, const struct osb_plan *plan)
{
    char *name = osb_binding_name(value_text(call->params, "instance_id"),
                                  value_text(call->params, PREDECESSOR));
    const json_t *predecessor = osb_find(call, TARGET_BINDING, name);
    free(name);
    char now[TIME_TEXT_SIZE];
    text_from_time(clock_now_ms(&call->world->clock) * 1000, 1, now);
    const char *expiry = value_text(predecessor, "expires_at"), *wrong = NULL;
    if (!osb_plan_allows(plan, "binding_rotatable"))
        wrong = "the bindings of this plan cannot be rotated";
    else if (!value_is_true(predecessor, "ready"))
        wrong = PREDECESSOR " is not a binding of this service instance";
    else if (expiry != NULL && strcmp(expiry, now) <= 0)
        wrong = "the predecessor has expired";
    if (wrong != NULL)
        osb_refusef(call, OSB_BAD_REQUEST, "Invalid request: %s.", wrong);
    return wrong == NULL ? predecessor : NULL;
}

static bool check_bind(struct call *call, const struct osb_plan *plan)
{
    if (!osb_check_parameters(call, plan, "service_binding.create"))
        return false;
    return !plan->requires_app || osb_names_app(call->params) ||
           osb_refuse(call, OSB_REQUIRES_APP, NULL);
}

static bool check_instance(struct call *call, const json_t *instance)
{
    if (instance == NULL)
        return osb_refuse(call, OSB_NOT_FOUND, "The service instance does not exist.");
    if (!osb_plan_allows(osb_plan_of(call, instance), "bindable"))
        return osb_refuse(call, OSB_BAD_REQUEST, "Invalid request: this plan is not bindable.");
    return osb_check_idle(call, instance) &&
           (value_is_true(instance, "ready") ||
            osb_refuse(call, OSB_UNPROCESSABLE_ENTITY, "The provisioning has failed."));
}

static bool repeats(const struct call *call, const json_t *binding)
{
    return osb_same_fields(binding, call->params, WORDS(PREDECESSOR)) &&
           (value_text(binding, PREDECESSOR) || osb_same_fields(binding, call->params, attributes));
}

void osb_bind(struct call *call)
{
    const json_t *existing = osb_stored(call);
    if (!osb_check_ids(call) ||
        (existing && osb_reply_existing(call, existing, repeats(call, existing), binding_body)))
        return;
    const json_t *instance =
        osb_find(call, TARGET_INSTANCE, value_text(call->params, "instance_id"));
    if (!check_instance(call, instance))
        return;
    const struct osb_plan *plan = osb_plan_of(call, instance);
    const json_t *source = call->params;
    if (value_text(call->params, PREDECESSOR) != NULL)
        source = find_predecessor(call, plan);
    else if (!check_bind(call, plan))
        return;
    if (source == NULL)
        return;

    json_t *binding = value_copy_members(json_object(), source, attributes);
    value_copy_members(binding, call->params, WORDS(PREDECESSOR));
    add_access(binding, plan, value_text(instance, "resource_id"),
               id_of(call->world, call->objects[0].collection, call->objects[0].name));
    if (plan->binding_lifetime_ms > 0)
        add_expiry(binding, clock_now_ms(&call->world->clock), plan->binding_lifetime_ms);
    osb_operate(call, osb_mode_of(call), binding, NULL, binding_body);
    json_decref(binding);
}

static json_t *fetched_binding(const struct call *call, const json_t *binding)
{
    return value_copy_members(binding_body(call, binding), binding, WORDS("parameters"));
}

void osb_fetch_binding(struct call *call)
{
    const struct record *record =
        view_get(&call->view, call->objects[0].collection, call->objects[0].name);
    if (value_is_true(record_value(record), "ready"))
        osb_reply_fetched(call, record, fetched_binding);
    else
        osb_refuse_unready(call, record_value(record));
}
