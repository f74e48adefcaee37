#include "lookup.h"

#include <stdlib.h>
#include <string.h>

#include "common/client.h"
#include "instance.h"

#define NO_CLASS "ReferencesNonexistentServiceClass"
#define NO_PLAN "ReferencesNonexistentServicePlan"
#define NO_BROKER "ReferencesNonexistentBroker"
#define NO_CREDENTIALS "ErrorGettingAuthCredentials"
#define NO_PARAMETERS "ErrorWithParameters"

/* Takes over `selector`. */
static json_t *select_one(struct pass *pass, const char *reason, const char *plural, char *selector)
{
    char *escaped = curl_easy_escape(NULL, selector, 0);
    json_t *list =
        pass_read(pass, reason, format(CATALOG_API "/%s?fieldSelector=%s", plural, escaped));
    json_t *items = object_get(list, "items");
    json_t *found = json_array_size(items) == 1 ? json_incref(json_array_get(items, 0)) : NULL;
    if (list != NULL && found == NULL) {
        char *message = format("%zu %s have %s", json_array_size(items), plural, selector);
        pass_warn(pass, reason, message);
        free(message);
    }
    json_decref(list);
    curl_free(escaped);
    free(selector);
    return found;
}

json_t *lookup_class(struct pass *pass)
{
    return select_one(pass, NO_CLASS, "clusterserviceclasses",
                      format("spec.externalName==%s",
                             object_text(pass->instance, "spec.clusterServiceClassExternalName")));
}

json_t *lookup_plan(struct pass *pass, const json_t *class)
{
    return select_one(pass, NO_PLAN, "clusterserviceplans",
                      format("spec.externalName=%s,spec.clusterServiceClassRef.name=%s",
                             object_text(pass->instance, "spec.clusterServicePlanExternalName"),
                             object_text(class, "metadata.name")));
}

static json_t *read_secret(struct pass *pass, const char *reason, const char *namespace,
                           const char *name)
{
    return pass_read(pass, reason, format("/api/v1/namespaces/%s/secrets/%s", namespace, name));
}

/* Decoded from base64, for the caller to free. Empty if the Secret has no such key. */
static char *secret_value(const json_t *secret, const char *key)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *encoded = json_string_value(json_object_get(object_get(secret, "data"), key));
    size_t count = encoded != NULL ? strspn(encoded, digits) : 0;
    char *value = calloc(count + 1, 1), *out = value;
    unsigned bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits = bits << 6 | (unsigned)(strchr(digits, encoded[i]) - digits);
        if (i % 4 != 0)
            *out++ = (char)(bits >> (6 - 2 * (i % 4)));
    }
    return value;
}

static bool merge_secret(struct pass *pass, json_t *parameters, const json_t *source)
{
    json_t *secret =
        read_secret(pass, NO_PARAMETERS, object_text(pass->instance, "metadata.namespace"),
                    object_text(source, "secretKeyRef.name"));
    if (secret == NULL)
        return false;
    char *text = secret_value(secret, object_text(source, "secretKeyRef.key"));
    bool merged = json_object_update_new(parameters, json_loads(text, 0, NULL)) == 0;
    if (!merged)
        pass_warn(pass, NO_PARAMETERS, "a secretKeyRef does not lead to a JSON object");
    free(text);
    json_decref(secret);
    return merged;
}

json_t *lookup_parameters(struct pass *pass)
{
    json_t *parameters = json_object(), *source;
    size_t index;
    json_object_update(parameters, object_get(pass->instance, "spec.parameters"));
    json_array_foreach (object_get(pass->instance, "spec.parametersFrom"), index, source) {
        if (!merge_secret(pass, parameters, source)) {
            json_decref(parameters);
            return NULL;
        }
    }
    return parameters;
}

/* Reads the cluster-wide object whose name is at `path` in `from`. */
static json_t *follow(struct pass *pass, const char *reason, const char *plural, const json_t *from,
                      const char *path)
{
    return pass_read(pass, reason, format(CATALOG_API "/%s/%s", plural, object_text(from, path)));
}

static bool read_credentials(struct pass *pass, struct target *target)
{
    json_t *reference = object_get(target->registration, "spec.authInfo.basic.secretRef");
    json_t *secret = read_secret(pass, NO_CREDENTIALS, object_text(reference, "namespace"),
                                 object_text(reference, "name"));
    if (secret == NULL)
        return false;
    target->username = secret_value(secret, "username");
    target->password = secret_value(secret, "password");
    json_decref(secret);
    return true;
}

bool lookup_target(struct pass *pass, struct target *target)
{
    *target = (struct target){0};
    target->class = follow(pass, NO_CLASS, "clusterserviceclasses", pass->instance,
                           "spec.clusterServiceClassRef.name");
    if (target->class == NULL)
        return false;
    target->plan = follow(pass, NO_PLAN, "clusterserviceplans", pass->instance,
                          "spec.clusterServicePlanRef.name");
    if (target->plan == NULL)
        return false;
    target->registration = follow(pass, NO_BROKER, "clusterservicebrokers", target->class,
                                  "spec.clusterServiceBrokerName");
    if (target->registration == NULL || !read_credentials(pass, target))
        return false;
    target->broker = (struct broker){object_text(target->registration, "spec.url"),
                                     target->username, target->password, "2.13"};
    target->resource =
        (struct broker_resource){.instance_id = object_text(pass->instance, "spec.externalID"),
                                 .service_id = object_text(target->class, "spec.externalID"),
                                 .plan_id = object_text(target->plan, "spec.externalID")};
    return true;
}

void target_free(struct target *target)
{
    json_decref(target->class);
    json_decref(target->plan);
    json_decref(target->registration);
    free(target->username);
    free(target->password);
}
