#include "apis/apis.h"

#include "apis/aws/aws.h"
#include "apis/k8s/k8s.h"
#include "apis/osb/osb.h"

const struct api *const all_apis[] = {&aws_api, &osb_api, &k8s_api, NULL};
