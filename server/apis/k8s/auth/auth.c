#include "apis/k8s/auth/auth.h"

#include "apis/k8s/request.h"

const struct kind *const auth_kinds[] = {NULL};
const char *const auth_sealed_variables[] = {"KUBECONFIG", NULL};
const struct kind token_request_kind = {
    .group = "authentication.k8s.io", .version = "v1", .name = "TokenRequest"};

void auth_request_token(struct call *call)
{
    call->response.status = 501;
}

struct auth *auth_start(UNUSED struct cluster *cluster, UNUSED const struct node *users,
                        UNUSED struct problem *problem)
{
    return NULL;
}

void auth_stop(UNUSED struct auth *auth)
{
}

void auth_authenticate(struct call *call)
{
    call->caller = xstrdup("admin");
}

json_t *auth_authorize(UNUSED struct call *call)
{
    return NULL;
}

void auth_release(struct user *user)
{
    json_decref(user->info);
}

void auth_describe(UNUSED const struct cluster *cluster, UNUSED json_t *variables,
                   UNUSED json_t *files)
{
}
