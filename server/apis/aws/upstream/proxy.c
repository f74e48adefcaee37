#include "apis/aws/upstream/proxy.h"

#include "apis/aws/aws.h"
#include "apis/aws/errors.h"
#include "apis/aws/reply.h"
#include "apis/aws/upstream/aliases.h"
#include "apis/aws/upstream/forward.h"
#include "apis/aws/upstream/moto.h"
#include "apis/aws/upstream/objects.h"
#include "apis/aws/upstream/replay.h"
#include "apis/aws/upstream/turns.h"
#include "base/read.h"

static void *start(struct world *world, const struct node *settings, struct problem *problem)
{
    struct proxy *proxy = NEW(struct proxy);
    NODE_EACH (setting, settings)
        if (setting->key != NULL && strcasecmp(setting->key, "region") != 0)
            problem_at(problem, setting,
                       "%s cannot work with --upstream: it is a setting of the built-in AWS",
                       setting->key);
    proxy->built_in = aws_api.start(world, settings, problem);
    proxy->new_objects = store_collection(&world->store, PROXY_NEW_OBJECTS);
    proxy->answers = store_collection(&world->store, PROXY_ANSWERS);
    proxy->error_codes = json_object();
    return proxy;
}

static void free_service(void *value)
{
    struct proxy_service *service = value;
    aliases_free(service);
    replay_free_reads(service);
    json_decref(service->last_numbers);
    free(service);
}

static void stop(void *state)
{
    struct proxy *proxy = state;
    map_clear(&proxy->services, free_service);
    json_decref(proxy->error_codes);
    buffer_free(&proxy->written);
    aws_api.stop(proxy->built_in);
    free(proxy);
}

static struct proxy_service *service_in(struct proxy *proxy, const char *name, const char *region)
{
    char key[MODEL_NAME_SIZE + REGION_NAME_SIZE];
    char *end = stpcpy(stpcpy(key, name), KIND_SCOPE_MARK);
    stpcpy(end, region_is_well_formed(region) ? region : proxy->built_in->home->name);
    struct slot *slot = map_slot(&proxy->services, key);
    if (slot->value == NULL) {
        struct proxy_service *service = slot->value = NEW(struct proxy_service);
        service->region = slot->key + (end - key);
        service->last_numbers = json_object();
    }
    return slot->value;
}

/* Nothing is refused for its content: that is for the upstream to judge. */
static void decode(struct call *call)
{
    struct proxy_call *detail = proxy_detail(call);
    struct scope scope;
    if (!scope_read(&call->request, &scope))
        scope = (struct scope){0};
    aws_request_identify(&detail->request, &call->request, &scope);
    detail->call = call;
    detail->aws.protocol = detail->request.protocol;
    detail->service = service_in(proxy_of(call), detail->request.service, scope.region);
    call_name(call, detail->request.service, detail->request.action, NULL);
    call->caller = xstrdup(*scope.access_key != '\0' ? scope.access_key : "anonymous");
    call->params = json_incref(detail->request.params);
    call->cached = true;
    objects_decode(call);
    if (call->request.oversized)
        aws_refuse(call, "RequestEntityTooLarge", "The request body is larger than %llu bytes",
                   HTTP_MAX_FORWARDED_BODY);
}

/* Lives as long as the API's state. */
static const char *duplicate_code(const struct call *call)
{
    const struct proxy_call *detail = proxy_detail(call);
    const struct aws_model *model = detail->request.model;
    const char *line = model ? model_find_line(model->operations, detail->request.action) : NULL;
    const char *word = model_marked_word(line, '!');
    if (word == NULL)
        return aws_duplicate_code(proxy_built_in(detail));
    char *code = xstrndup(word, model_word_length(word));
    const char *kept = proxy_keep_error_code(proxy_of(call), code);
    free(code);
    return kept != NULL ? kept : aws_duplicate_code(NULL);
}

static void refuse(struct call *call, const char *code, const char *message)
{
    const struct proxy_call *detail = proxy_detail(call);
    if (text_is(code, API_ERROR_DUPLICATE))
        code = duplicate_code(call);
    const struct aws_error *built_in = aws_find_error(proxy_built_in_service(detail), code);
    struct aws_error error = {proxy_keep_error_code(proxy_of(call), code),
                              model_error_status(detail->request.model, code)};
    if (error.status == 0)
        error.status = built_in != NULL ? built_in->status : models_error_status(code);
    if (error.code == NULL)
        error.code = API_ERROR_UNAVAILABLE;
    aws_reply_error(call, &error, message ? message : built_in ? built_in->message : code);
}

static void release(struct call *call)
{
    struct proxy_call *detail = proxy_detail(call);
    turn_end(call);
    objects_release(call);
    aws_request_free(&detail->request);
    free(detail->twin);
    free(detail->probes);
}

static void list_operations(UNUSED void *state, json_t *names)
{
    models_list_operations(names);
}

static void list_errors(json_t *codes)
{
    aws_list_errors(codes);
    models_list_errors(codes);
}

static void list_no_kinds(UNUSED void *state, UNUSED json_t *kinds)
{
}

static bool is_idempotent(UNUSED const char *operation)
{
    return true;
}

static const struct kind_traits kinds[] = {
    {PROXY_NEW_OBJECTS},
    {PROXY_ANSWERS},
    {"*", NULL, (const char *const[]){NULL}},
    {0},
};

static bool owns(const char *name)
{
    return text_after(name, "aws.") != NULL || models_own(name);
}

static const struct api_traits traits = {
    .owns = owns,
    .kinds = kinds,
    .transient_error = API_ERROR_UNAVAILABLE,
    .is_idempotent = is_idempotent,
    .has_short_operations = true,
};

static void describe(void *state, json_t *variables, json_t *files)
{
    aws_api.describe(((struct proxy *)state)->built_in, variables, files);
}

static void adapt(struct api *api)
{
    api->traits = &traits;
    api->detail_size = sizeof(struct proxy_call);
    api->state_is_unknown = true;
    api->start = start;
    api->stop = stop;
    api->decode = decode;
    api->handle = forward_call;
    api->refuse = refuse;
    api->release = release;
    api->list_operations = list_operations;
    api->list_errors = list_errors;
    api->list_kinds = list_no_kinds;
    api->describe = describe;
    api->arrive = NULL;
    api->audit = NULL;
    api->compose = NULL;
}

const struct api_proxy aws_proxy = {adapt, &moto_program, models_list_operations};
