#include "apis/aws/models/identify.h"

#include <ctype.h>
#include <inttypes.h>

#include "apis/aws/form.h"
#include "apis/aws/models/document.h"
#include "apis/aws/models/routes.h"
#include "base/hash.h"
#include "base/host.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

/* What a request that is not REST says of its service. Either may be NULL. */
struct service_hints {
    const char *version, *target;
};

const char *aws_word_or_unknown(const char *text)
{
    size_t length = 0;
    while (text != NULL && (isalnum((unsigned char)text[length]) || text[length] == '-'))
        length++;
    return length > 0 && length < MODEL_NAME_SIZE && text[length] == '\0' ? text : "unknown";
}

static int weigh(const struct aws_model *model, struct service_hints hints, const char *action)
{
    const char *rest =
        *model->target_prefix ? text_after(hints.target, model->target_prefix) : NULL;
    if (!text_is(model->version, hints.version) && (rest == NULL || (*rest != '.' && *rest != '/')))
        return 0;
    return model_find_line(model->operations, action) != NULL ? 2 : 1;
}

/* A few calls, such as sts.AssumeRoleWithWebIdentity, are not signed, so any service may be theirs.
 */
static const struct aws_model *choose_model(struct model_range signed_as,
                                            struct service_hints hints, const char *action)
{
    if (signed_as.end - signed_as.first == 1)
        return signed_as.first;
    bool is_signed = signed_as.first != signed_as.end;
    struct model_range models = is_signed ? signed_as : models_all();
    const struct aws_model *best = is_signed ? signed_as.first : NULL;
    int best_weight = 0;
    for (const struct aws_model *model = models.first; model < models.end; model++) {
        int weight = weigh(model, hints, action);
        if (weight > best_weight) {
            best = model;
            best_weight = weight;
        }
    }
    return best;
}

static void name_action(struct aws_request *identified, struct model_range signed_as,
                        struct service_hints hints, const char *action)
{
    stpcpy(identified->action, aws_word_or_unknown(action));
    identified->model = choose_model(signed_as, hints, identified->action);
}

static void identify_form(struct aws_request *identified, const struct http_request *request,
                          struct model_range signed_as)
{
    char *message;
    json_t *params = identified->params = form_read(request, NULL, &message);
    identified->body_is_params = message == NULL;
    free(message);
    name_action(identified, signed_as, (struct service_hints){value_text(params, "Version")},
                value_text(params, "Action"));
    json_object_del(params, "Action");
    json_object_del(params, "Version");
    bool is_ec2 = identified->model != NULL && identified->model->protocol == PROTOCOL_EC2;
    identified->protocol = is_ec2 ? PROTOCOL_EC2 : PROTOCOL_QUERY;
}

static void add_body(struct aws_request *identified, const struct http_request *request)
{
    json_t *members = document_read(&request->body);
    identified->body_is_params = members != NULL;
    json_object_update_missing(identified->params, members);
    json_decref(members);
}

/* `target` is "PREFIX.Action", or "PREFIX/operation/Action". */
static void identify_rpc(struct aws_request *identified, const struct http_request *request,
                         struct model_range signed_as, const char *target)
{
    const char *last = strrchr(target, identified->protocol == PROTOCOL_CBOR ? '/' : '.');
    name_action(identified, signed_as, (struct service_hints){.target = target},
                last != NULL ? last + 1 : NULL);
    identified->params = json_object();
    add_body(identified, request);
}

/* The path with the bucket of BUCKET.s3.REGION.amazonaws.com before it. The caller frees it. */
static char *path_with_bucket(const struct http_request *request)
{
    struct host host;
    const char *authority = http_header(request, "Host"), *service = NULL;
    if (authority != NULL && host_parse(authority, &host) && scope_is_aws_host(host.name))
        for (const char *at = host.name; (at = strstr(at, ".s3")) != NULL; at++)
            if (at[3] == '.' || (at[3] == '-' && text_after(at, ".s3-control") == NULL))
                service = at;
    if (service == NULL)
        return xstrdup(request->path);
    return xasprintf("/%.*s%s", (int)(service - host.name), host.name, request->path);
}

/* Signatures, dates and checksums differ between two requests that mean the same. */
static bool is_parameter(const char *lower_name)
{
    if (text_is_among(lower_name,
                      WORDS("x-amz-date", "x-amz-security-token", "x-amz-content-sha256",
                            "x-amz-user-agent", "x-amz-algorithm", "x-amz-credential",
                            "x-amz-expires", "x-amz-signature", "x-amz-signedheaders")))
        return false;
    return text_after(lower_name, "x-amz-") != NULL || text_after(lower_name, "if-") != NULL ||
           text_is(lower_name, "range");
}

static void add_query_and_headers(json_t *params, const struct route_request *route)
{
    const char *name, *value;
    json_t *member;
    json_object_foreach (route->query, name, member)
        if (strncasecmp(name, "x-amz-", strlen("x-amz-")) != 0)
            json_object_set(params, name, member);
    for (name = NULL; http_next_header(route->request, &name, &value);) {
        char *lower_name = text_lower(name);
        if (is_parameter(lower_name))
            json_object_set_new(params, lower_name, value_from_bytes(value));
        free(lower_name);
    }
}

static void identify_rest(struct aws_request *identified, const struct http_request *request,
                          struct model_range signed_as)
{
    char *path = path_with_bucket(request);
    struct route_request route = {request, path, http_query(request)};
    identified->model = signed_as.first != signed_as.end ? signed_as.first : NULL;
    const char *line = route_find(signed_as, &route, &identified->model);
    snprintf(identified->action, sizeof(identified->action), "%.*s",
             line != NULL ? (int)model_word_length(line) : MODEL_NAME_SIZE - 1,
             line != NULL ? line : "unknown");
    identified->protocol = identified->model ? identified->model->protocol : PROTOCOL_REST_JSON;
    identified->labels = line != NULL ? route_labels(line, path) : json_object();
    identified->params = json_copy(identified->labels);
    add_query_and_headers(identified->params, &route);
    if (line == NULL)
        json_object_set_new(identified->params, "Path", value_from_bytes(path));
    else if (model_marked_word(line, '*') == NULL)
        add_body(identified, request);
    json_decref(route.query);
    free(path);
}

static bool includes_rest(struct model_range models)
{
    for (const struct aws_model *model = models.first; model < models.end; model++)
        if (model->protocol == PROTOCOL_REST_JSON || model->protocol == PROTOCOL_REST_XML)
            return true;
    return false;
}

/* Older SDKs speak the query protocol to services that have since moved on, such as SQS. A REST
 * service can sign as its forerunner does, as SES v2 does. */
static bool is_form(const struct http_request *request, struct model_range signed_as)
{
    enum aws_protocol usual =
        signed_as.first != signed_as.end ? signed_as.first->protocol : PROTOCOL_JSON;
    if (usual == PROTOCOL_QUERY || usual == PROTOCOL_EC2)
        return text_is(request->path, "/") || !includes_rest(signed_as);
    if (usual != PROTOCOL_JSON)
        return false;
    return strstr(request->query, "Action=") != NULL ||
           (text_is(request->method, "POST") && strstr(buffer_text(&request->body), "Action="));
}

void aws_request_identify(struct aws_request *identified, const struct http_request *request,
                          const struct scope *scope)
{
    *identified = (struct aws_request){0};
    struct model_range signed_as = models_signed_as(scope->service);
    const char *target = http_header(request, "X-Amz-Target");
    const char *cbor_target = text_after(request->path, "/service/");
    if (cbor_target != NULL && http_header(request, "Smithy-Protocol") != NULL) {
        identified->protocol = PROTOCOL_CBOR;
        identify_rpc(identified, request, signed_as, cbor_target);
    } else if (target != NULL) {
        identified->protocol = PROTOCOL_JSON;
        identify_rpc(identified, request, signed_as, target);
    } else if (is_form(request, signed_as)) {
        identify_form(identified, request, signed_as);
    } else {
        /* Of the REST services, only S3 takes requests with no scope. */
        identify_rest(identified, request, *scope->access_key ? signed_as : models_signed_as("s3"));
    }
    stpcpy(identified->service, identified->model != NULL ? identified->model->prefix
                                                          : aws_word_or_unknown(scope->service));
    const struct buffer *body = &request->body;
    if (!identified->body_is_params && body->length > 0)
        json_object_set_new(identified->params, "Body",
                            json_sprintf("%016" PRIx64, hash_bytes(0, body->data, body->length)));
}

void aws_request_free(struct aws_request *identified)
{
    json_decref(identified->params);
    json_decref(identified->labels);
}
