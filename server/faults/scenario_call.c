#include "faults/scenario_call.h"

#include "base/read.h"
#include "faults/pipeline.h"
#include "faults/placeholders.h"

enum { MAX_DETAIL_LENGTH = 600 };

static bool find_operation(struct scenario_call *scenario_call, const char *name,
                           const struct rule_reader *reader)
{
    size_t service, index;
    json_t *operations, *operation;
    json_array_foreach (reader->service_operations, service, operations) {
        json_array_foreach (operations, index, operation) {
            if (strcasecmp(json_string_value(operation), name) == 0) {
                scenario_call->service = &reader->services->all[service];
                scenario_call->operation = xstrdup(json_string_value(operation));
                return true;
            }
        }
    }
    return false;
}

void scenario_call_read(struct scenario_call *scenario_call, const struct node *node,
                        bool has_object, struct rule_reader *reader)
{
    struct problem *problem = reader->problem;
    const struct node *call = read_required(node, "call", problem), *with = node_get(node, "with");
    const char *name = read_text(call, problem);
    if (name != NULL && !find_operation(scenario_call, name, reader)) {
        /* An earlier call in `given` may have added a kind. */
        if (!has_object)
            rule_reader_list_operations(reader);
        if (!find_operation(scenario_call, name, reader))
            problem_unknown(problem, call, "operation", name, reader->operations);
    }
    const struct api *api = scenario_call->service ? scenario_call->service->api : NULL;
    if (api != NULL && api->compose == NULL)
        problem_at(problem, call,
                   "a scenario cannot make the call %s itself with --upstream %s; make it in the "
                   "command",
                   scenario_call->operation, api->name);
    if (!node_is_null(with) && with->type != NODE_MAPPING)
        problem_at(problem, with, "with must be a mapping of the call's parameters");
    placeholders_check(with, has_object, problem);
    scenario_call->with = node_is_null(with) ? json_object() : node_to_json(with);
}

static struct scenario_call_failure compose(const struct scenario_call *scenario_call,
                                            const struct services *services,
                                            const struct call *beside, const char *object_name,
                                            struct http_request *request)
{
    const struct service *service = scenario_call->service;
    struct placeholders placeholders = {services, beside, object_name};
    json_t *with = placeholders_fill(&placeholders, scenario_call->with);
    struct scenario_call_failure failure = {0};
    if (placeholders.missing != NULL)
        failure.summary = xasprintf("%s needs %s, which the request lacks",
                                    scenario_call->operation, placeholders.missing);
    else if ((failure.detail = service->api->compose(service->state, scenario_call->operation, with,
                                                     beside, request)) != NULL)
        failure.summary = xasprintf("%s cannot be made", scenario_call->operation);
    json_decref(with);
    placeholders_free(&placeholders);
    return failure;
}

struct scenario_call_failure scenario_call_run(const struct scenario_call *scenario_call,
                                               struct faults *faults, const struct call *beside,
                                               const char *object_name, json_t *extra)
{
    const struct service *service = scenario_call->service;
    struct http_request request = {0};
    struct scenario_call_failure failure =
        compose(scenario_call, faults->services, beside, object_name, &request);
    if (failure.summary != NULL) {
        http_request_free(&request);
        json_decref(extra);
        return failure;
    }

    struct pipeline pipeline = {.call.from_scenario = true, .faults = faults};
    struct call *call = &pipeline.call;
    call_decode(call, service, &request);
    if (beside != NULL) {
        free(call->caller);
        call->caller = xstrdup(INTERLEAVED_CALLER);
        pipeline_run_interleaved(&pipeline);
    } else {
        call_handle(call);
    }
    fault_record_journal(&pipeline, extra);
    if (call->response.status >= 400) {
        failure.summary =
            xasprintf("%s got %d%s%s", scenario_call->operation, call->response.status,
                      call->error ? " " : "", call->error ? call->error : "");
        failure.detail = xstrndup(buffer_text(&call->response.body), MAX_DETAIL_LENGTH);
    }
    pipeline_free(&pipeline);
    store_publish(&service->world->store);
    return failure;
}

void scenario_call_free(struct scenario_call *scenario_call)
{
    free(scenario_call->operation);
    json_decref(scenario_call->with);
}

void scenario_call_failure_free(struct scenario_call_failure *failure)
{
    free(failure->summary);
    free(failure->detail);
}
