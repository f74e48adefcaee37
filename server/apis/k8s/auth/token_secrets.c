/* The controller that fills a Secret of type kubernetes.io/service-account-token. */
#include "apis/k8s/auth/auth.h"
#include "apis/k8s/auth/tokens.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/kinds/kinds.h"
#include "apis/k8s/object.h"
#include "apis/k8s/patch/patch.h"
#include "apis/k8s/storage.h"
#include "base/text.h"

#define ACCOUNT_UID "kubernetes.io/service-account.uid"

static bool lacks_token(const json_t *secret)
{
    return text_is(value_text(secret, "type"), SECRET_TYPE_TOKEN) &&
           json_string_length(value_at(secret, "data.token")) == 0;
}

static void set_data(json_t *secret, const char *key, const char *text)
{
    object_add_at(secret, "data", key, base64_new(text, strlen(text)));
}

static void store_token(const struct task_run *run, json_t *account)
{
    json_t *audiences = json_pack("[s]", TOKEN_ISSUER);
    json_t *token = token_issue(run->cluster, &(struct token_order){
                                                  .account = account,
                                                  .audiences = audiences,
                                                  .lifetime_seconds = TOKEN_MAX_SECONDS,
                                                  .holder_resource = run->resource,
                                                  .holder = run->object,
                                              });
    json_t *secret = object_clone(run->object);
    set_data(secret, "ca.crt", run->cluster->world->endpoint.ca_pem);
    set_data(secret, "namespace", object_text(secret, "namespace"));
    set_data(secret, "token", json_string_value(token));
    json_object_set(object_meta(secret, "annotations"), ACCOUNT_UID, object_meta(account, "uid"));
    struct field_manager manager = {.name = "kube-controller-manager",
                                    .now_ms = clock_now_ms(&run->cluster->world->clock)};
    managed_fields_update(&(struct decoding){.api_version = "v1", .kind = "Secret"}, &manager,
                          run->object, secret);
    storage_put(run->cluster, run->resource, secret);
    json_decref(token);
    json_decref(audiences);
}

/* As on a real cluster, a Secret that comes before its account is deleted. */
static void fill(const struct task_run *run)
{
    if (!lacks_token(run->object))
        return;
    const json_t *annotations = object_meta(run->object, "annotations");
    json_t *account = resource_get(cluster_find(run->cluster, "", "v1", "serviceaccounts"), NULL,
                                   object_text(run->object, "namespace"),
                                   value_text_or(annotations, ANNOTATION_ACCOUNT_NAME, ""));
    const char *uid = value_text_or(annotations, ACCOUNT_UID, "");
    if (account != NULL && (uid[0] == '\0' || text_is(uid, object_text(account, "uid"))))
        store_token(run, account);
    else
        deletion_start(run->cluster, run->resource, run->object, PROPAGATE_BACKGROUND);
}

void auth_notice_secret(struct cluster *cluster, const struct resource *resource,
                        UNUSED json_t *before, json_t *after)
{
    static const struct task filling = {.name = "token", .run = fill};
    if (cluster->runs_controllers && lacks_token(after) && !object_is_terminating(after))
        task_start(cluster, &filling, resource, after);
}
