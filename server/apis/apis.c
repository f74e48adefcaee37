#include "apis/apis.h"

#include "apis/aws/aws.h"
#include "apis/k8s/k8s.h"
#include "apis/osb/osb.h"
#include "apis/tfe/tfe.h"
#include "apis/tls/tls.h"

/* TLS starts first, since others name its bundles. */
const struct api *const all_apis[] = {&tls_api, &aws_api, &osb_api, &tfe_api, &k8s_api, NULL};
