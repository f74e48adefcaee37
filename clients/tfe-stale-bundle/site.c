#include "site.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/client.h"

enum {
    MOST_POLLS = 5,
    PAUSE_MS = 20,
};

static struct response send_trusting(const char *file, const char *method, const char *url,
                                     const char *body)
{
    char *ca_file = format("%s/%s", required_variable("RACEWAY_DIR"), file);
    char *credentials = format("Authorization: Bearer %s", required_variable("TFE_TOKEN"));
    const char *headers[] = {credentials, "Content-Type: application/vnd.api+json", NULL};
    struct response response = request_send(&(struct request){method, url, body, headers, ca_file});
    free(credentials);
    free(ca_file);
    return response;
}

static void append_root(const char *file)
{
    const char *dir = required_variable("RACEWAY_DIR");
    char *from_path = format("%s/ca.pem", dir), *to_path = format("%s/%s", dir, file);
    FILE *from = fopen(from_path, "r"), *to = fopen(to_path, "a");
    if (from == NULL || to == NULL) {
        perror(from == NULL ? from_path : to_path);
        exit(1);
    }
    for (int byte; (byte = getc(from)) != EOF;)
        putc(byte, to);
    fclose(from);
    fclose(to);
    free(from_path);
    free(to_path);
}

void site_refresh_bundle(const char *agent)
{
    char *file = format("bundles/%s.pem", agent);
    char *url = format("%s/api/v2/ping", required_variable("TFE_ADDRESS"));
    struct response response = send_trusting(file, "GET", url, NULL);
    if (response.status != 0) {
        printf("%s verifies the server.\n", file);
    } else {
        printf("%s: %s. Appending the new root.\n", file, response.body);
        append_root(file);
    }
    free(response.body);
    free(url);
    free(file);
}

/* Returns the answer's primary data, if it has any. Ends the program on an error. */
static json_t *send_or_exit(const char *method, const char *url, const char *body)
{
    struct response response = send_trusting("ca.pem", method, url, body);
    if (response.status / 100 != 2) {
        fprintf(stderr, "Error: %s failed with %ld: %s\n", method, response.status, response.body);
        exit(1);
    }
    json_t *document = json_loads(response.body, 0, NULL);
    json_t *data = json_incref(json_object_get(document, "data"));
    json_decref(document);
    free(response.body);
    return data;
}

/* The path is `before`, the resource's id if there is one, and `after`. */
static json_t *call(const char *before, json_t *resource, const char *after, const char *body)
{
    const char *id = resource != NULL ? json_string_value(json_object_get(resource, "id")) : "";
    char *url = format("%s/api/v2/%s%s%s", required_variable("TFE_ADDRESS"), before, id, after);
    json_t *data = send_or_exit(body != NULL ? "POST" : "GET", url, body);
    free(url);
    return data;
}

static const char *attribute(json_t *resource, const char *name)
{
    return json_string_value(json_object_get(json_object_get(resource, "attributes"), name));
}

static json_t *related(json_t *resource, const char *name)
{
    json_t *relationship = json_object_get(json_object_get(resource, "relationships"), name);
    json_t *data = json_object_get(relationship, "data");
    return json_is_array(data) ? json_array_get(data, 0) : data;
}

static json_t *queue_run(void)
{
    json_t *workspace = call("organizations/acme/workspaces/prod", NULL, "", NULL);
    json_t *configuration = call(
        "workspaces/", workspace, "/configuration-versions",
        "{\"data\":{\"type\":\"configuration-versions\",\"attributes\":{\"speculative\":true}}}");
    send_or_exit("PUT", attribute(configuration, "upload-url"), "an archive");
    json_t *document =
        json_pack("{s{ss s{s{so} s{so}}}}", "data", "type", "runs", "relationships", "workspace",
                  "data", workspace, "configuration-version", "data", configuration);
    char *body = json_dumps(document, 0);
    json_t *run = call("runs", NULL, "", body);
    free(body);
    json_decref(document);
    return run;
}

static bool await_stage(const char *title, const char *collection, json_t *stage)
{
    bool pending = true;
    for (int poll = 0; pending && poll < MOST_POLLS; poll++) {
        sleep_ms(poll > 0 ? PAUSE_MS : 0);
        json_t *now = call(collection, stage, "", NULL);
        pending = strcmp(attribute(now, "status"), "pending") == 0;
        if (!pending)
            printf("The %s has %s.\n", title, attribute(now, "status"));
        else if (poll == 0)
            printf("Waiting for %s to complete...\n", title);
        json_decref(now);
    }
    if (pending)
        fprintf(stderr, "Error: the %s is still pending.\n", title);
    return !pending;
}

int site_plan(void)
{
    json_t *run = queue_run();
    bool finished =
        await_stage("plan", "plans/", related(run, "plan")) &&
        await_stage("cost estimate", "cost-estimates/", related(run, "cost-estimate")) &&
        await_stage("policy check", "policy-checks/", related(run, "policy-checks"));
    json_decref(run);
    return finished ? 0 : 1;
}
