#include "scenario/manifests.h"

#include "core/manifest.h"

struct applier {
    const struct faults *faults;
    const struct service *service;
    struct problem *problem;
    bool is_first_pass;
};

static void store_document(const struct applier *applier, const struct node *document)
{
    const struct service *service = applier->service;
    const struct manifest_format *format = service->api->manifests;
    struct http_request request = {0};
    format->compose(service->state, document, &request, applier->problem);
    if (applier->problem->message != NULL) {
        http_request_free(&request);
        return;
    }
    struct call call = {.from_scenario = true};
    call_decode(&call, service, &request);
    call_handle(&call);
    journal_add(applier->faults->journal, &call, json_pack("{ss}", "origin", "given"));
    if (call.response.status >= 400)
        format->explain(document, &call.response, applier->problem);
    call_free(&call);
    world_run(service->world);
}

static void store_documents(const struct applier *applier, const struct node *documents)
{
    const struct manifest_format *format = applier->service->api->manifests;
    NODE_EACH (document, documents) {
        const struct node *items = format->items(document);
        if (applier->problem->message != NULL)
            return;
        if (items != NULL)
            store_documents(applier, items);
        else if (format->is_needed_first(document) == applier->is_first_pass)
            store_document(applier, document);
    }
}

void manifests_apply(json_t *manifests, const struct faults *faults, struct problem *problem)
{
    size_t count = json_object_size(manifests);
    if (count == 0 || problem->message != NULL)
        return;
    struct applier applier = {faults, faults->services->all, problem};
    while (applier.service->api->manifests == NULL)
        applier.service++;
    struct node **files = xcalloc(count, sizeof(struct node *));
    for (int pass = 0; pass < 2 && problem->message == NULL; pass++) {
        applier.is_first_pass = pass == 0;
        struct node **file = files;
        const char *path;
        json_t *text;
        json_object_foreach (manifests, path, text) {
            if (applier.is_first_pass)
                *file = node_parse_all(json_string_value(text), json_string_length(text), problem);
            store_documents(&applier, *file++);
            if (problem->message != NULL) {
                problem->file = path;
                break;
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        node_free(files[i]);
    free(files);
}
