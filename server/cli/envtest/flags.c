#include "cli/envtest/flags.h"

#include <fnmatch.h>

#include "base/alloc.h"
#include "base/value.h"

json_t *flags_parse(char **arguments)
{
    json_t *flags = json_object();
    for (; *arguments != NULL; arguments++) {
        const char *word = *arguments + strspn(*arguments, "-"), *value = strchr(word, '=');
        char *name = xstrndup(word, strcspn(word, "="));
        if (value != NULL)
            value++;
        else
            value = arguments[1] != NULL && *arguments[1] != '-' ? *++arguments : "true";
        const char *earlier = value_text(flags, name);
        char *joined = earlier != NULL ? xasprintf("%s,%s", earlier, value) : xstrdup(value);
        json_object_set_new_nocheck(flags, name, json_string_nocheck(joined));
        free(joined);
        free(name);
    }
    return flags;
}

/* Extended globs for NAME=VALUE. */
static const char *const supported[] = {
    /* Raceway follows these. */
    "@(secure-port|bind-address|cert-dir|tls-cert-file|tls-private-key-file)=*",
    "@(client-ca-file|event-ttl|service-cluster-ip-range)=*",
    /* These ask for what Raceway does anyway. */
    "authorization-mode=RBAC",
    "@(allow-privileged|anonymous-auth|enable-aggregator-routing)=true",
    "disable-admission-plugins=ServiceAccount",
    "enable-admission-plugins=*(@(NamespaceLifecycle|@(Mutating|Validating)AdmissionWebhook)?(,))",
    "insecure-port=0",
    /* A client cannot tell whether these are followed. */
    "@(etcd-*|storage-*|watch-cache*|advertise-address|external-hostname|endpoint-reconciler-*)=*",
    "service-account-@(issuer|key-file|signing-key-file)=*",
    "@(v|vmodule|log*|alsologtostderr|profiling|contention-profiling|shutdown-*)=*",
    "@(max-*-inflight|enable-priority-and-fairness|tls-min-version|tls-cipher-suites)=*",
};

bool flags_is_supported(const char *name, const char *value)
{
    char *flag = xasprintf("%s=%s", name, value);
    bool is_supported = false;
    for (size_t i = 0; i < COUNT(supported); i++)
        is_supported |= fnmatch(supported[i], flag, FNM_EXTMATCH) == 0;
    free(flag);
    return is_supported;
}
