#include "platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/client.h"

enum {
    DELIVERIES = 2,
    MOST_POLLS = 100,
    POLL_INTERVAL_MS = 20,
};

struct job {
    struct broker broker;
    struct broker_resource instance;
    char *operation; /* from the last 202 */
};

static bool fail(const char *what, const struct broker_reply *reply)
{
    char *error = broker_reply_error(reply);
    fprintf(stderr, "%s failed: %s\n", what, error);
    free(error);
    return false;
}

static bool provision(struct job *job, under_way_fn *is_under_way)
{
    json_t *fields = json_pack("{ss ss s{ss}}", "organization_guid", "shop", "space_guid",
                               "staging", "parameters", "size", "small");
    struct broker_reply reply = broker_create(&job->broker, &job->instance, fields);
    printf("provision of %s: %ld\n", job->instance.instance_id, reply.status);
    bool under_way = is_under_way(&reply) || fail("provision", &reply);
    if (under_way && broker_reply_field(&reply, "operation") != NULL) {
        free(job->operation);
        job->operation = strdup(broker_reply_field(&reply, "operation"));
    }
    broker_reply_free(&reply);
    json_decref(fields);
    return under_way;
}

/* Any answer but a final state means that polling goes on. */
static bool await_success(const struct job *job)
{
    for (int polls = 0; polls < MOST_POLLS; polls++) {
        struct broker_reply reply = broker_poll(&job->broker, &job->instance, job->operation);
        const char *state = reply.status == 200 ? broker_reply_field(&reply, "state") : NULL;
        bool over = state != NULL && strcmp(state, "in progress") != 0;
        bool succeeded = over && (strcmp(state, "succeeded") == 0 || fail("provision", &reply));
        printf("last operation: %s\n", state != NULL ? state : "unknown");
        broker_reply_free(&reply);
        if (over)
            return succeeded;
        sleep_ms(POLL_INTERVAL_MS);
    }
    fputs("provision did not end in time\n", stderr);
    return false;
}

int platform_run(under_way_fn *is_under_way)
{
    struct job job = {broker_from_environment(), {.instance_id = "orders-db"}};
    struct broker_reply catalog = broker_catalog(&job.broker);
    bool well = broker_find_plan(catalog.body, "async", &job.instance) ||
                fail("finding the plan \"async\"", &catalog);
    for (int delivery = 0; well && delivery < DELIVERIES; delivery++)
        well = provision(&job, is_under_way);
    well = well && await_success(&job);
    if (well)
        printf("%s is ready\n", job.instance.instance_id);
    free(job.operation);
    broker_reply_free(&catalog);
    return well ? EXIT_SUCCESS : EXIT_FAILURE;
}
