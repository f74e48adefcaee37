#include "common/broker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/client.h"

struct broker broker_from_environment(void)
{
    return (struct broker){required_variable("OSB_URL"), required_variable("OSB_USERNAME"),
                           required_variable("OSB_PASSWORD"), "2.17"};
}

static struct broker_reply send_to(const struct broker *broker, const char *method,
                                   const char *target, const char *body)
{
    char *url = format("%s%s", broker->url, target);
    char *version = format("X-Broker-API-Version: %s", broker->version);
    const char *headers[] = {version, body != NULL ? "Content-Type: application/json" : NULL, NULL};
    struct response response = request_send(&(struct request){.method = method,
                                                              .url = url,
                                                              .body = body,
                                                              .headers = headers,
                                                              .user = broker->username,
                                                              .password = broker->password});
    free(url);
    free(version);
    return (struct broker_reply){response.status,
                                 response.status != 0 ? json_loads(response.body, 0, NULL) : NULL,
                                 response.body};
}

/* Writes nothing for a NULL value. */
static void put_escaped(FILE *out, const char *lead, const char *value)
{
    if (value == NULL)
        return;
    char *escaped = curl_easy_escape(NULL, value, 0);
    fprintf(out, "%s%s", lead, escaped);
    curl_free(escaped);
}

/* A request with `fields` carries the ids in its body, and any other in its query. */
static struct broker_reply send_about(const struct broker *broker, const char *method,
                                      const struct broker_resource *resource, const char *suffix,
                                      json_t *fields, const char *operation)
{
    char *target, *body = NULL;
    size_t length;
    FILE *out = open_memstream(&target, &length);
    put_escaped(out, "/v2/service_instances/", resource->instance_id);
    put_escaped(out, "/service_bindings/", resource->binding_id);
    fputs(suffix, out);
    if (fields != NULL) {
        json_t *all = json_pack("{ss* ss*}", "service_id", resource->service_id, "plan_id",
                                resource->plan_id);
        json_object_update(all, fields);
        body = json_dumps(all, JSON_COMPACT);
        json_decref(all);
    } else {
        put_escaped(out,
                    strchr(suffix, '?') ? "&service_id=" : "?service_id=", resource->service_id);
        put_escaped(out, "&plan_id=", resource->plan_id);
        put_escaped(out, "&operation=", operation);
    }
    fclose(out);
    struct broker_reply reply = send_to(broker, method, target, body);
    free(target);
    free(body);
    return reply;
}

struct broker_reply broker_catalog(const struct broker *broker)
{
    return send_to(broker, "GET", "/v2/catalog", NULL);
}

static const char *text_of(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

bool broker_find_plan(json_t *catalog, const char *name, struct broker_resource *resource)
{
    size_t i, j;
    json_t *service, *plan;
    json_array_foreach (json_object_get(catalog, "services"), i, service) {
        json_array_foreach (json_object_get(service, "plans"), j, plan) {
            const char *plan_name = text_of(plan, "name");
            if (plan_name == NULL || strcmp(plan_name, name) != 0)
                continue;
            resource->service_id = text_of(service, "id");
            resource->plan_id = text_of(plan, "id");
            return true;
        }
    }
    return false;
}

struct broker_reply broker_create(const struct broker *broker,
                                  const struct broker_resource *resource, json_t *fields)
{
    return send_about(broker, "PUT", resource, "?accepts_incomplete=true", fields, NULL);
}

struct broker_reply broker_update(const struct broker *broker,
                                  const struct broker_resource *resource, json_t *fields)
{
    return send_about(broker, "PATCH", resource, "?accepts_incomplete=true", fields, NULL);
}

struct broker_reply broker_delete(const struct broker *broker,
                                  const struct broker_resource *resource)
{
    return send_about(broker, "DELETE", resource, "?accepts_incomplete=true", NULL, NULL);
}

struct broker_reply broker_fetch(const struct broker *broker,
                                 const struct broker_resource *resource)
{
    return send_about(broker, "GET", resource, "", NULL, NULL);
}

struct broker_reply broker_poll(const struct broker *broker, const struct broker_resource *resource,
                                const char *operation)
{
    return send_about(broker, "GET", resource, "/last_operation", NULL, operation);
}

const char *broker_reply_field(const struct broker_reply *reply, const char *key)
{
    return text_of(reply->body, key);
}

char *broker_reply_error(const struct broker_reply *reply)
{
    if (reply->status == 0)
        return format("%s", reply->text);
    const char *error = broker_reply_field(reply, "error");
    const char *description = broker_reply_field(reply, "description");
    return format("Status: %ld; ErrorMessage: %s; Description: %s; ResponseError: %s",
                  reply->status, error != NULL ? error : "<nil>",
                  description != NULL ? description : "<nil>",
                  reply->body != NULL ? "<nil>" : "the body is not JSON");
}

void broker_reply_free(struct broker_reply *reply)
{
    json_decref(reply->body);
    free(reply->text);
    *reply = (struct broker_reply){0};
}
