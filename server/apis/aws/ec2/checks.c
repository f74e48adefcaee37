#include "apis/aws/ec2/checks.h"

#include "apis/aws/reply.h"

bool ec2_check_quota(struct call *call, const char *code, size_t count, size_t most)
{
    return count <= most || !aws_quotas_apply(call) || aws_refuse_plainly(call, code);
}

bool ec2_check_one_attribute(struct call *call)
{
    return json_object_size(call->params) == 2 ||
           aws_refuse(call, "InvalidParameterCombination",
                      "Exactly one attribute must be specified");
}

const char *ec2_check_exactly_one(struct call *call, const char *const *keys, const char *what)
{
    const char *given = NULL;
    size_t count = 0;
    for (; *keys != NULL; keys++) {
        json_t *value = json_object_get(call->params, *keys);
        if (value != NULL && !json_is_false(value)) {
            given = *keys;
            count++;
        }
    }
    if (count == 1)
        return given;
    aws_refuse(call, count == 0 ? "MissingParameter" : "InvalidParameterCombination",
               "The request must contain exactly one %s", what);
    return NULL;
}

bool ec2_refuse_block(struct call *call, const char *parameter, const char *text)
{
    return aws_invalid(call,
                       "Value (%s) for parameter %s is invalid. This is not a valid CIDR block.",
                       text, parameter);
}

bool ec2_refuse_missing_association(struct call *call)
{
    return aws_refuse(call, "InvalidAssociationID.NotFound",
                      "The association ID '%s' does not exist",
                      value_text(call->params, "AssociationId"));
}
