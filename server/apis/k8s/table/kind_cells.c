/* The cells that belong to one kind or a few. */

#include "apis/k8s/conditions.h"
#include "apis/k8s/object.h"
#include "apis/k8s/schema/times.h"
#include "apis/k8s/table/cells.h"
#include "base/text.h"

enum { MAX_HOSTS = 3 };

static long long number_at(const struct cell *cell, const char *path)
{
    return json_integer_value(value_at(cell->object, path));
}

/* Appends that member of each object in a list. */
static json_t *add_each(struct cell *cell, json_t *list, const char *key)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        cell_add_item(cell, ",", value_text(json_array_get(list, i), key));
    return NULL;
}

static bool has_condition(const struct cell *cell, const char *type)
{
    json_t *condition = condition_find(json_object_get(cell->object, "status"), type);
    return text_is(value_text(condition, "status"), "True");
}

json_t *cell_map_entries(struct cell *cell)
{
    return json_integer(json_object_size(json_object_get(cell->object, "data")) +
                        json_object_size(json_object_get(cell->object, "binaryData")));
}

json_t *cell_role(struct cell *cell)
{
    return json_sprintf("%s/%s", value_text_or(cell->value, "kind", ""),
                        value_text_or(cell->value, "name", ""));
}

static json_t *add_subjects(struct cell *cell, const char *kind)
{
    size_t index;
    json_t *subject;
    json_array_foreach (cell->value, index, subject) {
        if (!text_is(value_text(subject, "kind"), kind))
            continue;
        buffer_add(&cell->text, cell->text.length > 0 ? ", " : "");
        if (text_is(kind, "ServiceAccount"))
            buffer_printf(&cell->text, "%s/", value_text_or(subject, "namespace", ""));
        buffer_add(&cell->text, value_text_or(subject, "name", ""));
    }
    return NULL;
}

json_t *cell_users(struct cell *cell)
{
    return add_subjects(cell, "User");
}

json_t *cell_groups(struct cell *cell)
{
    return add_subjects(cell, "Group");
}

json_t *cell_service_accounts(struct cell *cell)
{
    return add_subjects(cell, "ServiceAccount");
}

json_t *cell_first_seen(struct cell *cell)
{
    if (!cell_add_age(cell, json_object_get(cell->object, "firstTimestamp")))
        cell_add_age(cell, json_object_get(cell->object, "eventTime"));
    return NULL;
}

json_t *cell_last_seen(struct cell *cell)
{
    bool known = cell_add_age(cell, value_at(cell->object, "series.lastObservedTime")) ||
                 cell_add_age(cell, json_object_get(cell->object, "lastTimestamp"));
    return known ? NULL : cell_first_seen(cell);
}

json_t *cell_event_object(struct cell *cell)
{
    char *kind = text_lower(value_text_or(cell->value, "kind", ""));
    buffer_add(&cell->text, kind);
    free(kind);
    cell_add_item(cell, "/", value_text(cell->value, "name"));
    return NULL;
}

json_t *cell_event_source(struct cell *cell)
{
    const char *component = value_text(cell->object, "reportingComponent");
    const char *host = value_text(cell->object, "reportingInstance");
    cell_add_item(cell, "", value_text_or(cell->value, "component", component));
    cell_add_item(cell, ", ", value_text_or(cell->value, "host", host));
    return NULL;
}

json_t *cell_event_count(struct cell *cell)
{
    if (json_object_get(cell->object, "series") != NULL)
        return json_integer(number_at(cell, "series.count"));
    return cell->value != NULL ? cell_number(cell) : json_integer(1);
}

json_t *cell_containers(struct cell *cell)
{
    return add_each(cell, value_at(cell->value, "template.spec.containers"), "name");
}

json_t *cell_images(struct cell *cell)
{
    return add_each(cell, value_at(cell->value, "template.spec.containers"), "image");
}

json_t *cell_ready_replicas(struct cell *cell)
{
    return json_sprintf("%lld/%lld", number_at(cell, "status.readyReplicas"),
                        number_at(cell, "spec.replicas"));
}

json_t *cell_job_status(struct cell *cell)
{
    static const char *const states[] = {"Complete", "Failed", "Suspended", "FailureTarget",
                                         "SuccessCriteriaMet"};
    for (size_t i = 0; i < COUNT(states); i++)
        if (has_condition(cell, states[i]))
            return json_string(states[i]);
    return json_string(object_is_terminating(cell->object) ? "Terminating" : "Running");
}

json_t *cell_completions(struct cell *cell)
{
    long long parallelism = number_at(cell, "spec.parallelism");
    buffer_printf(&cell->text, "%lld/%lld", number_at(cell, "status.succeeded"),
                  cell->value != NULL ? json_integer_value(cell->value) : 1);
    if (cell->value == NULL && parallelism > 1)
        buffer_printf(&cell->text, " of %lld", parallelism);
    return NULL;
}

json_t *cell_job_duration(struct cell *cell)
{
    struct instant end;
    if (instant_parse(value_text_or(cell->value, "completionTime", ""), false, &end, NULL))
        cell->now_ms = end.seconds * 1000;
    cell_add_age(cell, json_object_get(cell->value, "startTime"));
    return NULL;
}

/* Sidecars count too. */
json_t *cell_pod_ready(struct cell *cell)
{
    size_t ready = 0, all = json_array_size(value_at(cell->object, "spec.containers"));
    json_t *of_init = value_at(cell->object, "status.initContainerStatuses");
    ITEM_EACH (status, cell->value)
        ready += value_is_true(status, "ready");
    ITEM_EACH (container, value_at(cell->object, "spec.initContainers")) {
        bool is_sidecar = value_member(container, "restartPolicy") != NULL;
        all += is_sidecar;
        ready += is_sidecar && value_is_true(json_array_get(of_init, container_index), "ready");
    }
    return json_sprintf("%zu/%zu", ready, all);
}

/* The reason of the first container that has one comes before that of the Pod, and its phase. */
json_t *cell_pod_status(struct cell *cell)
{
    json_t *status = json_object_get(cell->object, "status");
    const char *phase = value_text_or(status, "phase", "");
    if (object_is_terminating(cell->object) && !text_is(phase, "Succeeded") &&
        !text_is(phase, "Failed"))
        return json_string("Terminating");
    ITEM_EACH (container, json_object_get(status, "containerStatuses")) {
        json_t *reason = value_at(container, "state.waiting.reason");
        if (reason != NULL || (reason = value_at(container, "state.terminated.reason")) != NULL)
            return json_incref(reason);
    }
    if (text_is(value_text(condition_find(status, "PodScheduled"), "reason"), "SchedulingGated"))
        return json_string("SchedulingGated");
    return json_string(value_text_or(status, "reason", phase));
}

json_t *cell_restarts(struct cell *cell)
{
    unsigned long long restarts = 0;
    for (size_t i = 0; i < json_array_size(cell->value); i++)
        restarts += value_integer(json_array_get(cell->value, i), "restartCount");
    return json_sprintf("%llu", restarts);
}

json_t *cell_readiness_gates(struct cell *cell)
{
    size_t open = 0, count = json_array_size(cell->value);
    for (size_t i = 0; i < count; i++)
        open += has_condition(cell, value_text(json_array_get(cell->value, i), "conditionType"));
    return count > 0 ? json_sprintf("%zu/%zu", open, count) : NULL;
}

json_t *cell_addresses(struct cell *cell)
{
    size_t index;
    json_t *points = value_at(cell->object, "status.loadBalancer.ingress"), *point;
    json_array_foreach (points, index, point)
        cell_add_item(cell, ",", value_text_or(point, "ip", value_text(point, "hostname")));
    return NULL;
}

json_t *cell_external_ips(struct cell *cell)
{
    const char *type = value_text(cell->value, "type");
    json_t *addresses = json_object_get(cell->value, "externalIPs");
    if (text_is(type, "ExternalName"))
        return json_string(value_text_or(cell->value, "externalName", ""));
    cell_addresses(cell);
    for (size_t i = 0; i < json_array_size(addresses); i++)
        cell_add_item(cell, ",", json_string_value(json_array_get(addresses, i)));
    return cell->text.length == 0 && text_is(type, "LoadBalancer") ? json_string("<pending>")
                                                                   : NULL;
}

json_t *cell_service_ports(struct cell *cell)
{
    size_t index;
    json_t *port;
    json_array_foreach (cell->value, index, port) {
        buffer_printf(&cell->text, "%s%lld", index > 0 ? "," : "", value_integer(port, "port"));
        if (value_integer(port, "nodePort") > 0)
            buffer_printf(&cell->text, ":%lld", value_integer(port, "nodePort"));
        buffer_printf(&cell->text, "/%s", value_text_or(port, "protocol", "TCP"));
    }
    return NULL;
}

json_t *cell_hosts(struct cell *cell)
{
    size_t shown = 0, index;
    json_t *rule;
    json_array_foreach (cell->value, index, rule) {
        if (shown == MAX_HOSTS) {
            buffer_printf(&cell->text, " + %zu more...", json_array_size(cell->value) - shown);
            break;
        }
        cell_add_item(cell, ",", value_text(rule, "host"));
        shown += value_text(rule, "host") != NULL;
    }
    return NULL;
}

json_t *cell_ingress_ports(struct cell *cell)
{
    return json_string(json_array_size(cell->value) > 0 ? "80, 443" : "80");
}

json_t *cell_access_modes(struct cell *cell)
{
    static const char *const modes[][2] = {{"ReadWriteOnce", "RWO"},
                                           {"ReadOnlyMany", "ROX"},
                                           {"ReadWriteMany", "RWX"},
                                           {"ReadWriteOncePod", "RWOP"}};
    for (size_t i = 0; i < COUNT(modes); i++)
        if (value_has_text(cell->value, modes[i][0]))
            cell_add_item(cell, ",", modes[i][1]);
    return NULL;
}
