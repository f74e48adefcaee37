#include "apis/aws/iam/certificates.h"

/* In each region, CERTIFICATE/USER: the ARN of the balancer. */
#define USERS "iam.certificateusers"

const struct aws_kind server_certificate_kind = {
    .collection = "iam.servercertificates",
    .noun = "server certificate",
    .missing = "NoSuchEntity",
    .duplicate = "EntityAlreadyExists",
    .is_global = true,
};

struct collection *iam_certificates(const struct call *call)
{
    return store_collection(&call->world->store, server_certificate_kind.collection);
}

/* The name in the ARN of one of the account's server certificates, else NULL. */
static const char *name_in(const char *arn)
{
    bool is_own = arn != NULL && strstr(arn, ":iam::" AWS_ACCOUNT ":server-certificate/") != NULL;
    return is_own ? strrchr(arn, '/') + 1 : NULL;
}

static bool has_arn(const struct record *record, const char *arn)
{
    return text_is(value_text_at(record_value(record), IAM_DESCRIPTION ".Arn"), arn);
}

bool iam_sees_certificate(struct call *call, const char *arn)
{
    const char *name = name_in(arn);
    if (name == NULL)
        return true;
    const struct collection *certificates = iam_certificates(call);
    const struct record *truth = store_get(certificates, name);
    if (truth == NULL && store_generation(certificates, name) == 0)
        return true;
    return has_arn(view_get(&call->view, certificates, name), arn) && has_arn(truth, arn);
}

void iam_change_certificate_use(const struct call *call, const char *user, const char *balancer_arn,
                                const char *old_arn, const char *new_arn)
{
    const char *names[] = {name_in(old_arn), name_in(new_arn)};
    for (size_t i = 0; i < COUNT(names) && !text_is(names[0], names[1]); i++) {
        if (names[i] == NULL)
            continue;
        char *row = xasprintf("%s/%s", names[i], user);
        if (i == 0)
            store_delete(aws_collection(call, USERS), row);
        else
            store_put(aws_collection(call, USERS), row, json_string(balancer_arn));
        free(row);
    }
}

const char *iam_certificate_user(struct call *call, const char *name)
{
    struct view references = call_view_as(call, OBSERVER_REFERENCES);
    char *prefix = xasprintf("%s/", name);
    const struct record *user = NULL;
    for (const struct slot *slot = aws_settings(call)->regions.heads[0];
         slot != NULL && user == NULL; slot = slot->next[0]) {
        const struct collection *users = region_collection(slot->value, USERS);
        user = view_first(&references, users, prefix);
        if (user == NULL)
            user = view_first(NULL, users, prefix);
    }
    free(prefix);
    return json_string_value(record_value(user));
}
