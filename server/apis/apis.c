#include "apis/apis.h"

#include "apis/aws/aws.h"
#include "apis/osb/osb.h"

const struct api *const all_apis[] = {&aws_api, &osb_api, NULL};
