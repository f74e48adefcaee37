#include "apis/aws/elbv2/transforms.h"

static bool check_transform(struct call *call, json_t *transform)
{
    const char *type = value_text(transform, "Type");
    const char *config =
        text_is(type, "url-rewrite") ? "UrlRewriteConfig" : "HostHeaderRewriteConfig";
    return (json_object_get(transform, config) != NULL && json_object_size(transform) == 2) ||
           aws_invalid(call, "A transform of type '%s' must have '%s', and no other configuration",
                       type, config);
}

bool transforms_apply(struct call *call, json_t *rule, bool for_http)
{
    json_t *transforms = json_object_get(call->params, "Transforms"), *transform;
    bool reset = value_is_true(call->params, "ResetTransforms");
    if (reset)
        json_object_set_new(rule, "Transforms", json_array());
    if (json_array_size(transforms) == 0)
        return true;
    if (reset)
        return aws_invalid(call, "You cannot specify both 'Transforms' and 'ResetTransforms'");
    if (!for_http)
        return aws_invalid(call, "Transforms are supported only by application load balancers");
    const char *first = value_text(json_array_get(transforms, 0), "Type");
    if (text_is(first, value_text(json_array_get(transforms, 1), "Type")))
        return aws_invalid(call, "A rule can only have one '%s' transform", first);
    size_t index;
    json_array_foreach (transforms, index, transform)
        if (!check_transform(call, transform))
            return false;
    json_object_set(rule, "Transforms", transforms);
    return true;
}

static const struct field rewrite_fields[] = {
    {"Regex", .required = true, .min = 1, .max = 1024},
    {"Replace", .required = true, .max = 1024},
    {0},
};

static const struct field config_fields[] = {
    {"Rewrites", FIELD_STRUCTURE, .required = true, .list = 1, .filled = true,
     .members = rewrite_fields},
    {0},
};

const struct field transform_fields[] = {
    {"Type", .required = true, .choices = WORDS("host-header-rewrite", "url-rewrite")},
    {"HostHeaderRewriteConfig", FIELD_STRUCTURE, .members = config_fields},
    {"UrlRewriteConfig", FIELD_STRUCTURE, .members = config_fields},
    {0},
};
