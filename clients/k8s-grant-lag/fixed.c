/* Asks the authorizer itself, as `kubectl auth can-i` does, until the permission is in force. */
#include <stdbool.h>
#include <stdio.h>

#include "common/client.h"
#include "job.h"

enum {
    MOST_ATTEMPTS = 100,
    PAUSE_MS = 50,
};

static bool may_list(const struct kube *account)
{
    json_t *review = kube_expect_success(
        kube_send(account, "POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                  json_pack("{s{s{ssssss}}}", "spec", "resourceAttributes", "namespace", "default",
                            "verb", "list", "resource", "configmaps")));
    const json_t *allowed = json_object_get(json_object_get(review, "status"), "allowed");
    bool may = json_is_true(allowed);
    json_decref(review);
    return may;
}

int main(void)
{
    struct kube account = job_set_up_account();
    for (int attempt = 0; attempt < MOST_ATTEMPTS && !may_list(&account); attempt++) {
        puts("The authorizer has not seen the grant yet; waiting.");
        sleep_ms(PAUSE_MS);
    }
    return job_run(&account);
}
