/* Requests and limits. */
#include <math.h>

#include "apis/k8s/schema/quantity.h"
#include "apis/k8s/validation/pod_rules.h"

#define COUNTED_RESOURCES                                                                          \
    "pods", "resourcequotas", "services", "replicationcontrollers", "secrets", "configmaps",       \
        "persistentvolumeclaims", "services.nodeports", "services.loadbalancers"

static bool is_huge_pages(const char *name)
{
    return text_after(name, "hugepages-") != NULL;
}

static bool is_native(const char *name)
{
    return strchr(name, '/') == NULL || strstr(name, "kubernetes.io/") != NULL;
}

static bool is_extended(const char *name)
{
    return !is_native(name) && text_after(name, "requests.") == NULL &&
           name_is_valid(NAME_QUALIFIED, name);
}

static bool is_for_containers(const char *name)
{
    return text_is_among(name, WORDS("cpu", "memory", "ephemeral-storage")) || is_huge_pages(name);
}

static bool is_for_quotas(const char *name)
{
    const char *requested = text_after(name, "requests."), *limited = text_after(name, "limits.");
    return is_for_containers(requested != NULL ? requested : name) ||
           (limited != NULL && is_for_containers(limited) && !is_huge_pages(limited)) ||
           text_is_among(name, WORDS("requests.storage", COUNTED_RESOURCES));
}

bool may_overcommit(const char *name)
{
    return is_native(name) && !is_huge_pages(name);
}

static void refuse_name(const struct site *entry, const char *detail)
{
    char *field = site_path(entry, "");
    cause_invalid_text(entry->causes, entry->name, detail, "%s", field);
    free(field);
}

void valid_resource_name(const struct site *entry)
{
    const char *name = entry->name;
    if (!name_is_valid(NAME_QUALIFIED, name))
        valid_name(entry, NAME_QUALIFIED, name);
    else if (strchr(name, '/') == NULL && !is_for_quotas(name) && !text_is(name, "storage"))
        refuse_name(entry, "must be a standard resource type or fully qualified");
}

void valid_container_resource_name(const struct site *entry)
{
    valid_resource_name(entry);
    if (strchr(entry->name, '/') == NULL && !is_for_containers(entry->name))
        refuse_name(entry, "must be a standard resource for containers");
    else if (!is_native(entry->name) && !is_extended(entry->name))
        refuse_name(entry, "doesn't follow extended resource name standard");
}

void valid_quota_resource_name(const struct site *entry)
{
    valid_resource_name(entry);
    if (strchr(entry->name, '/') == NULL && !is_for_quotas(entry->name))
        refuse_name(entry, "must be a standard resource for quota");
}

void valid_resource_amount(const struct site *entry)
{
    valid_amount(entry);
    if ((text_is_among(entry->name, WORDS(COUNTED_RESOURCES)) || is_extended(entry->name)) &&
        fmodl(quantity_value(entry->value), 1) != 0)
        site_invalid(entry, "", "must be an integer");
}

static void check_page_size(const struct site *entry)
{
    json_t *text = json_string(entry->name + strlen("hugepages-"));
    long double size = quantity_value(text);
    if (size < 1 || fmodl(ceill(quantity_value(entry->value)), size) != 0)
        site_invalid(entry, "", "%s is not positive integer multiple of %s", site_text(entry, ""),
                     entry->name);
    json_decref(text);
}

static void check_against_limit(const struct site *at, const struct site *request)
{
    const struct site *shown = SITE_AS(at, "requests", request->value);
    json_t *limit = json_object_get(site_value(at, "limits"), request->name);
    bool may_be_less = may_overcommit(request->name);
    if (limit == NULL && !may_be_less)
        site_required(at, "limits", "Limit must be set for non overcommitable resources");
    if (limit == NULL || json_equal(limit, request->value))
        return;
    long double excess = quantity_value(request->value) - quantity_value(limit);
    if (may_be_less ? excess > 0 : excess != 0)
        site_invalid(shown, "", "must be %sequal to %s limit of %s",
                     may_be_less ? "less than or " : "", request->name, json_string_value(limit));
}

static void check_requirements(const struct site *at, void (*check_name)(const struct site *entry))
{
    bool has_pages = false, has_cpu_or_memory = false;
    for (const char *const *list = WORDS("limits", "requests"); *list != NULL; list++) {
        SITE_EACH_ENTRY (entry, at, *list) {
            check_name(entry);
            valid_resource_amount(entry);
            if (text_is(*list, "requests"))
                check_against_limit(at, entry);
            if (is_huge_pages(entry->name))
                check_page_size(entry);
            has_pages |= is_huge_pages(entry->name);
            has_cpu_or_memory |= text_is(entry->name, "cpu") || text_is(entry->name, "memory");
        }
    }
    if (has_pages && !has_cpu_or_memory)
        site_forbidden(at, "", "HugePages require cpu or memory");
}

static void check_claims(const struct site *owner, json_t *known)
{
    if (!site_has(owner, "resources.claims"))
        return;
    json_t *seen = json_object();
    SITE_EACH (claim, owner, "resources.claims") {
        if (site_is(claim, "name", "")) {
            site_required(claim, "", NULL);
            continue;
        }
        site_check(claim, RULES({"request", 0, valid_dns_label}));
        if (site_is_repeated(seen, claim->value))
            site_duplicate(claim, "");
        else if (json_object_get(known, site_text(claim, "name")) == NULL)
            site_not_found(SITE_AS(claim, "", site_value(claim, "name")), "");
    }
    json_decref(seen);
}

void valid_claim_uses(const struct site *spec)
{
    json_t *known = json_object();
    ITEM_EACH (claim, site_value(spec, "resourceClaims"))
        value_count(known, value_text_or(claim, "name", ""), 1);
    for (const char *const *list = CONTAINER_LISTS; *list != NULL; list++)
        SITE_EACH (container, spec, *list)
            check_claims(container, known);
    check_claims(spec, known);
    json_decref(known);
}

void valid_container_resources(const struct site *at)
{
    check_requirements(at, valid_container_resource_name);
}

/* Sums of these are exact, where those of 0.1 and 0.2 are not. */
static double thousandths(const json_t *amount)
{
    return (double)roundl(quantity_value(amount) * 1000);
}

json_t *pod_total_requests(json_t *spec)
{
    json_t *running = json_object(), *peak = json_object(), *amount;
    const char *name;
    for (const char *const *list = WORDS("initContainers", "containers"); *list != NULL; list++) {
        ITEM_EACH (container, json_object_get(spec, *list)) {
            bool stays = text_is(*list, "containers") ||
                         text_is(value_text(container, "restartPolicy"), "Always");
            json_object_foreach (value_at(container, "resources.requests"), name, amount) {
                double sum = json_real_value(json_object_get(running, name)) + thousandths(amount);
                if (stays)
                    json_object_set_new(running, name, json_real(sum));
                if (sum >= json_real_value(json_object_get(peak, name)))
                    json_object_set_new(peak, name, json_real(sum));
            }
        }
    }
    json_decref(running);
    return peak;
}

const char *pod_quality_class(json_t *spec)
{
    bool has_any = false, is_guaranteed = true;
    json_t *owners = json_array();
    if (json_object_size(json_object_get(spec, "resources")) > 0) {
        json_array_append(owners, spec);
    } else {
        json_array_extend(owners, json_object_get(spec, "containers"));
        json_array_extend(owners, json_object_get(spec, "initContainers"));
    }
    ITEM_EACH (owner, owners) {
        for (const char *const *name = WORDS("cpu", "memory"); *name != NULL; name++) {
            long double request =
                quantity_value(json_object_get(value_at(owner, "resources.requests"), *name));
            long double limit =
                quantity_value(json_object_get(value_at(owner, "resources.limits"), *name));
            has_any |= request > 0 || limit > 0;
            is_guaranteed &= limit > 0 && request == limit;
        }
    }
    json_decref(owners);
    return !has_any ? "BestEffort" : is_guaranteed ? "Guaranteed" : "Burstable";
}

static void check_pod_resource_name(const struct site *entry)
{
    valid_resource_name(entry);
    if (!text_is(entry->name, "cpu") && !text_is(entry->name, "memory") &&
        !is_huge_pages(entry->name))
        site_unsupported(entry, "", WORDS("cpu", "hugepages-", "memory"));
}

void valid_pod_resources(const struct site *at)
{
    const struct site *spec = at->parent;
    if (site_has(at, "claims"))
        site_forbidden(at, "claims", "claims may not be set for Resources at pod-level");
    check_requirements(at, check_pod_resource_name);
    json_t *totals = pod_total_requests(spec->value);
    SITE_EACH_ENTRY (request, at, "requests") {
        json_t *total = json_object_get(totals, request->name);
        if (total != NULL && json_real_value(total) > thousandths(request->value))
            site_invalid(request, "",
                         "must be greater than or equal to aggregate container requests");
    }
    json_decref(totals);
    SITE_EACH (container, SITE_AS(at, "containers", site_value(spec, "containers")), "") {
        SITE_EACH_ENTRY (limit, SITE_AS(container, "", site_value(container, "resources.limits")),
                         "") {
            json_t *most = json_object_get(site_value(at, "limits"), limit->name);
            if (most != NULL && quantity_value(limit->value) > quantity_value(most))
                site_invalid(SITE_AS(limit, "limits", limit->value), "",
                             "must be less than or equal to pod limits of %s",
                             json_string_value(most));
        }
    }
}

void valid_overhead(const struct site *at)
{
    json_t *requirements = json_pack("{sO}", "limits", at->value);
    valid_container_resources(SITE_AS(at, "", requirements));
    json_decref(requirements);
}
