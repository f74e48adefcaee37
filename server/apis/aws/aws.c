#include "apis/aws/aws.h"

#include "apis/aws/compose.h"
#include "apis/aws/decode.h"
#include "apis/aws/ec2/entity.h"
#include "apis/aws/errors.h"
#include "apis/aws/reply.h"
#include "apis/aws/traits.h"
#include "apis/aws/upstream/proxy.h"
#include "base/read.h"

#define FINDING_UNSUPPORTED "aws.unsupported"

/* Names that clients make up must not grow the verdict without bound. */
enum { MAX_UNSERVED = 100 };

static void *start(struct world *world, const struct node *settings, struct problem *problem)
{
    read_keys(settings, WORDS("region", "quotas", "page_size"), problem);
    const char *region = read_text(node_get(settings, "region"), problem);
    if (region != NULL && !region_is_well_formed(region))
        problem_at(problem, node_get(settings, "region"),
                   "region must be a name such as eu-west-1");

    struct aws *aws = NEW(struct aws);
    aws->world = world;
    aws->unserved = json_object();
    aws->home = region_get(&aws->regions, world, region ? region : AWS_DEFAULT_REGION);
    aws->quotas = read_bool(node_get(settings, "quotas"), true, problem);
    aws->page_size = (size_t)read_integer(node_get(settings, "page_size"), 1, AWS_MAX_PAGE_SIZE,
                                          AWS_MAX_PAGE_SIZE, problem);
    return aws;
}

static void stop(void *state)
{
    struct aws *aws = state;
    map_clear(&aws->regions, region_free);
    json_decref(aws->unserved);
    free(aws);
}

/* While a create was held, another may have taken the name that it was going to get. */
static void concern_anew(struct call *call, const struct aws_operation *operation)
{
    if (call->effect != EFFECT_CREATE || operation->concern == NULL)
        return;
    operation->concern(call);
    if (call->object_count > 1) {
        free(call->objects[0].key);
        call->objects[0] = call->objects[--call->object_count];
    }
}

static void handle(struct call *call)
{
    const struct aws_operation *operation = aws_detail(call)->operation;
    concern_anew(call, operation);
    operation->handle(call);
    if (call->response.status == 0)
        aws_reply(call, NULL);
}

static void refuse(struct call *call, const char *code, const char *message)
{
    const struct aws_call *detail = aws_detail(call);
    if (text_is(code, API_ERROR_DUPLICATE))
        code = aws_duplicate_code(detail->operation);
    if (message != NULL)
        aws_refuse(call, code, "%s", message);
    else if (detail->service->refuse != NULL && detail->service->refuse(call, code))
        return;
    else if (text_is(code, "AccessDenied"))
        aws_refuse(call, code,
                   "User: arn:%s:iam::" AWS_ACCOUNT ":user/%s is not authorized to perform: %s:%s",
                   detail->region->partition, call->caller, detail->service->signing_name,
                   detail->operation->name);
    else
        aws_refuse_plainly(call, code);
}

static void arrive(const struct call *call)
{
    json_t *unserved = aws_settings(call)->unserved;
    if (aws_detail(call)->unserved && (json_object_size(unserved) < MAX_UNSERVED ||
                                       json_object_get(unserved, call->operation) != NULL))
        value_count(unserved, call->operation, 1);
}

static void audit(void *state, json_t *findings)
{
    const char *operation;
    json_t *count;
    json_object_foreach (((struct aws *)state)->unserved, operation, count) {
        char *message =
            xasprintf("Raceway does not implement this, and refused %lld call%s. To use any "
                      "service of AWS, add --upstream aws=moto",
                      json_integer_value(count), json_integer_value(count) > 1 ? "s" : "");
        api_add_finding(findings, FINDING_UNSUPPORTED, FINDING_NOTE, operation, message);
        free(message);
    }
}

static void list_findings(json_t *ids)
{
    json_array_append_new(ids, json_string(FINDING_UNSUPPORTED));
}

static void list_operations(UNUSED void *state, json_t *names)
{
    for (const struct aws_service *const *service = aws_services; *service != NULL; service++)
        for (const struct aws_operation *const *table = (*service)->operations; *table; table++)
            for (const struct aws_operation *row = *table; row->name != NULL; row++)
                json_array_append_new(names, json_sprintf("%s.%s", (*service)->prefix, row->name));
}

static void list_kinds(void *state, json_t *kinds)
{
    for (const struct aws_service *const *service = aws_services; *service != NULL; service++)
        for (const struct aws_kind *const *kind = (*service)->kinds; kind && *kind; kind++)
            if ((*kind)->is_global)
                json_array_append_new(kinds, json_string((*kind)->collection));
            else
                region_list_kinds(((struct aws *)state)->home, (*kind)->collection, kinds);
}

static void describe_controller(void *state UNUSED, json_t *variables)
{
    json_object_set_new(variables, "AWS_ACCESS_KEY_ID", json_string(CALLER_CONTROLLER));
}

static void describe(void *state, json_t *variables, json_t *files)
{
    const struct aws *aws = state;
    const struct endpoint *endpoint = &aws->world->endpoint;
    const struct {
        const char *name, *value;
        bool is_file;
    } settings[] = {
        {"AWS_ENDPOINT_URL", endpoint->url},
        {"AWS_ACCESS_KEY_ID", "raceway"},
        {"AWS_SECRET_ACCESS_KEY", "raceway"},
        {"AWS_REGION", aws->home->name},
        {"AWS_DEFAULT_REGION", aws->home->name},
        {"AWS_EC2_METADATA_DISABLED", "true"},
        {"AWS_CA_BUNDLE", "ca.pem", true},
        {"AWS_CONFIG_FILE", "aws-config", true},
        {"AWS_SHARED_CREDENTIALS_FILE", "aws-credentials", true},
        {"BOTO_CONFIG", "aws-config", true},
    };
    for (size_t i = 0; i < COUNT(settings); i++) {
        char *value = settings[i].is_file ? xasprintf("%s/%s", endpoint->dir, settings[i].value)
                                          : xstrdup(settings[i].value);
        json_object_set_new(variables, settings[i].name, json_string_nocheck(value));
        free(value);
    }
    json_object_set_new(files, "aws-config", json_string(""));
    json_object_set_new(files, "aws-credentials", json_string(""));
}

static bool owns_id(const char *id)
{
    return strstr(id, ":" AWS_ACCOUNT ":") != NULL || ec2_id_is_own(id);
}

const struct api aws_api = {
    .name = "aws",
    .traits = &aws_traits,
    .proxy = &aws_proxy,
    .detail_size = sizeof(struct aws_call),
    .start = start,
    .stop = stop,
    .claims = scope_is_aws_request,
    .decode = aws_decode,
    .handle = handle,
    .refuse = refuse,
    .arrive = arrive,
    .audit = audit,
    .list_findings = list_findings,
    .list_operations = list_operations,
    .list_errors = aws_list_errors,
    .list_kinds = list_kinds,
    .compose = aws_compose,
    .describe = describe,
    .describe_controller = describe_controller,
    .sealed_variables =
        WORDS("AWS_*", "AMAZON_*", "TF_AWS_*", "BOTO_CONFIG", "BOTO_PATH", "EC2_ACCESS_KEY",
              "EC2_SECRET_KEY", "EC2_SECURITY_TOKEN", "EC2_REGION", "EC2_URL"),
    .serves_host = scope_is_aws_host,
    .owns_id = owns_id,
};
