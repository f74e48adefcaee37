#include "apis/k8s/auth/auth.h"

#include <strings.h>

#include "apis/k8s/auth/certificates.h"
#include "apis/k8s/auth/impersonation.h"
#include "apis/k8s/auth/reviews.h"
#include "apis/k8s/auth/tokens.h"
#include "apis/k8s/rbac/authorizer.h"
#include "base/read.h"
#include "base/value.h"

const struct kind *const auth_kinds[] = {
    &self_review_kind,
    &token_review_kind,
    &local_access_review_kind,
    &self_access_review_kind,
    &self_rules_review_kind,
    &access_review_kind,
    &cluster_role_binding_kind,
    &cluster_role_kind,
    &role_binding_kind,
    &role_kind,
    NULL,
};

struct auth *auth_start(const struct node *settings, struct problem *problem)
{
    struct auth *auth = NEW(struct auth);
    auth->anonymous = user_new(USER_ANONYMOUS, NULL, NULL);
    auth->issued = json_object();
    auth->issued_counts = json_object();
    auth->client_cas = client_cas_new(node_get(settings, "client_ca"), problem);
    users_read(auth, node_get(settings, "users"), problem);
    return auth;
}

void auth_stop(struct auth *auth)
{
    client_cas_free(auth->client_cas);
    json_decref(auth->admin);
    json_decref(auth->anonymous);
    json_decref(auth->users);
    json_decref(auth->issued);
    json_decref(auth->issued_counts);
    free(auth);
}

/* Borrowed; NULL for credentials that are not valid here. Clients send none over plain HTTP. */
static json_t *identify(const struct call *call)
{
    static const char scheme[] = "Bearer ";
    const struct cluster *cluster = cluster_of(call);
    const char *chain = json_string_value(call->request.client_chain);
    json_t *certified = chain != NULL ? client_cas_identify(cluster->auth->client_cas, chain,
                                                            clock_now_ms(&call->world->clock))
                                      : NULL;
    if (certified != NULL)
        return certified;
    const char *header = http_header(&call->request, "Authorization");
    const char *rest = header != NULL && strncasecmp(header, scheme, strlen(scheme)) == 0
                           ? header + strlen(scheme)
                           : "";
    size_t length = strcspn(rest, " ");
    if (length == 0 && chain != NULL)
        return NULL;
    if (length == 0)
        return call->request.tls ? cluster->auth->anonymous : cluster->auth->admin;
    char *token = xstrndup(rest, length);
    struct token_verdict verdict = token_verify(cluster, token);
    free(token);
    free(verdict.problem);
    return verdict.audiences == NULL || value_has_text(verdict.audiences, TOKEN_ISSUER)
               ? verdict.user
               : NULL;
}

void auth_authenticate(struct call *call)
{
    struct user *user = &request_of(call)->user;
    user->info = json_incref(call->from_scenario ? cluster_of(call)->auth->admin : identify(call));
    if (user->info == NULL)
        return;
    impersonation_begin(call);
    call->caller = xstrdup(value_text(user->info, "username"));
}

json_t *auth_authorize(struct call *call)
{
    const struct request *request = request_of(call);
    if (request->user.info == NULL)
        return status_new(401, "Unauthorized", "Unauthorized");
    json_t *status = request->user.impersonator != NULL ? impersonation_check(call) : NULL;
    if (status != NULL)
        return status;
    struct access access = {.verb = request->verb,
                            .path = request->is_resource ? NULL : request->path,
                            .namespace = request->namespace,
                            .group = request->group,
                            .resource = request->plural,
                            .subresource = request->subresource,
                            .name = request->name};
    return authorizer_check(call, request->user.info, &access);
}
