/* Talking to the cluster that KUBECONFIG names. The file must be written as JSON. */
#pragma once

#include <jansson.h>

/* The strings are the kubeconfig's, which stays loaded until the program ends. Copy the struct and
 * set `token` to act as someone else. */
struct kube {
    const char *server, *ca_file, *token;
};

struct kube_reply {
    long status;  /* 0 if the connection failed */
    json_t *body; /* for the caller to release; if it was not JSON, {"message": TEXT} */
};

/* The current context. Ends the program if there is none. */
struct kube kube_connect(void);

/* `path` starts with a slash. Takes over `body`, which may be NULL; a PATCH is a merge patch. */
struct kube_reply kube_send(const struct kube *kube, const char *method, const char *path,
                            json_t *body);

/* Returns the reply's body. If the reply is not a success, prints why and exits with 1. */
json_t *kube_expect_success(struct kube_reply reply);
