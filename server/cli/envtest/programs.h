/* Raceway in the place of the two programs that controller-runtime's envtest starts. `raceway
 * envtest` writes scripts that pass their arguments on, after one of these words. */
#pragma once

#define ENVTEST_ETCD_WORD "--as-etcd"
#define ENVTEST_APISERVER_WORD "--as-kube-apiserver"

/* `arguments` end in NULL. Both return the exit status. */
int envtest_run_etcd(char **arguments);
int envtest_run_apiserver(char **arguments);
