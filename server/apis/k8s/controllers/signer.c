#include "apis/k8s/controllers/signer.h"

#include "apis/k8s/auth/certificates.h"
#include "apis/k8s/auth/users.h"
#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/text.h"

enum { MAX_LIFETIME_SECONDS = 365 * 24 * 3600 };

static bool awaits_signing(json_t *request)
{
    json_t *status = value_member(request, "status");
    const char *signer = value_text_at(request, "spec.signerName");
    return (text_is(signer, "kubernetes.io/kube-apiserver-client") ||
            text_is(signer, "kubernetes.io/kube-apiserver-client-kubelet")) &&
           condition_find(status, "Approved") != NULL && condition_find(status, "Denied") == NULL &&
           condition_find(status, "Failed") == NULL && value_member(status, "certificate") == NULL;
}

static void sign(const struct task_run *run)
{
    if (!awaits_signing(run->object))
        return;
    json_t *spec = value_member(run->object, "spec"), *edited = object_edit(run->object);
    int64_t lifetime = value_integer(spec, "expirationSeconds");
    struct buffer request = {0};
    base64_decode(&request, value_text_or(spec, "request", ""));
    char *certificate = run->outcome->failed
                            ? NULL
                            : client_cas_sign(run->cluster->auth->client_cas, buffer_text(&request),
                                              clock_now_ms(&run->cluster->world->clock),
                                              lifetime > 0 && lifetime < MAX_LIFETIME_SECONDS
                                                  ? lifetime
                                                  : MAX_LIFETIME_SECONDS);
    const char *message = run->outcome->message;
    if (certificate != NULL)
        object_set_new_at(edited, "status.certificate",
                          base64_new(certificate, strlen(certificate)));
    else
        condition_set(edited, run->now,
                      (struct condition){"Failed", true, "SignerValidationFailure",
                                         message != NULL ? message : "the request was not signed"});
    storage_put(run->cluster, run->resource, edited);
    free(certificate);
    buffer_free(&request);
}

void signer_notice(struct cluster *cluster, const struct resource *resource, UNUSED json_t *before,
                   json_t *after)
{
    static const struct task signing = {"signing", sign, .can_fail = true};
    if (resource_is(resource, "certificates.k8s.io", "certificatesigningrequests") &&
        awaits_signing(after))
        task_start(cluster, &signing, resource, after);
}
