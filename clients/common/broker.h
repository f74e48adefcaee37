/* Calls to an Open Service Broker. None of them retries or waits, so the caller decides what an
 * answer means. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* The strings are borrowed. */
struct broker {
    const char *url, *username, *password;
    const char *version; /* such as "2.17" */
};

/* An instance, or with `binding_id` one of its bindings. The strings are borrowed. */
struct broker_resource {
    const char *instance_id, *binding_id, *service_id, *plan_id;
};

struct broker_reply {
    long status;  /* 0 if the connection failed */
    json_t *body; /* NULL unless it is JSON */
    char *text;   /* the body as it came, or how the connection failed */
};

/* From OSB_URL, OSB_USERNAME and OSB_PASSWORD. */
struct broker broker_from_environment(void);

struct broker_reply broker_catalog(const struct broker *broker);

/* Sets the service and plan ids, borrowed from a catalog's body, of the first plan of this name. */
bool broker_find_plan(json_t *catalog, const char *name, struct broker_resource *resource);

/* Writes accept asynchronous answers. `fields` is the body less the two ids, and is borrowed. */
struct broker_reply broker_create(const struct broker *broker,
                                  const struct broker_resource *resource, json_t *fields);
struct broker_reply broker_update(const struct broker *broker,
                                  const struct broker_resource *resource, json_t *fields);
struct broker_reply broker_delete(const struct broker *broker,
                                  const struct broker_resource *resource);

struct broker_reply broker_fetch(const struct broker *broker,
                                 const struct broker_resource *resource);

/* `operation` may be NULL. */
struct broker_reply broker_poll(const struct broker *broker, const struct broker_resource *resource,
                                const char *operation);

/* A string in the body, such as "state" or "operation", borrowed from it; or NULL. */
const char *broker_reply_field(const struct broker_reply *reply, const char *key);

/* A failed reply as the Go client library words it, for the caller to free. */
char *broker_reply_error(const struct broker_reply *reply);

void broker_reply_free(struct broker_reply *reply);
