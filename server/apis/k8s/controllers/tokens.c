/* Fills in the token of a Secret that asks for one, which Terraform waits for. */
#include "apis/k8s/controllers/controllers.h"

#include "apis/k8s/auth/tokens.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/kinds/kinds.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/text.h"

enum {
    LIFETIME_SECONDS = 10 * 365 * 24 * 60 * 60
};

/* As in a real cluster, a Secret that comes before its account is deleted. */
static void fill_in(const struct task_run *run)
{
    const struct resource *accounts = cluster_find(run->cluster, "", "v1", "serviceaccounts");
    const char *name =
        value_text_or(object_meta(run->object, "annotations"), ANNOTATION_ACCOUNT_NAME, "");
    json_t *account = resource_get(accounts, NULL, object_text(run->object, "namespace"), name);
    if (account == NULL) {
        deletion_start(run->cluster, run->resource, run->object, PROPAGATE_BACKGROUND);
        return;
    }
    json_t *audiences = json_pack("[s]", TOKEN_ISSUER), *edited = object_edit(run->object);
    json_t *token =
        token_issue(run->cluster, &(struct token_order){account, audiences, LIFETIME_SECONDS,
                                                        run->resource, run->object});
    object_add_at(edited, "data", "namespace", base64_new(object_meta(account, "namespace")));
    object_add_at(edited, "data", "token", base64_new(token));
    object_add_at(edited, "metadata.annotations", "kubernetes.io/service-account.uid",
                  json_incref(object_meta(account, "uid")));
    storage_put(run->cluster, run->resource, edited);
    json_decref(token);
    json_decref(audiences);
}

void tokens_notice(struct cluster *cluster, const struct resource *resource, UNUSED json_t *before,
                   json_t *after)
{
    static const struct task filling = {"token", fill_in};
    if (resource->kind == &secret_kind && text_is(value_text(after, "type"), SECRET_TYPE_TOKEN) &&
        value_at(after, "data.token") == NULL && !object_is_terminating(after))
        task_start(cluster, &filling, resource, after);
}
