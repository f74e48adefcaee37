#include "apis/apis.h"

const struct api *const all_apis[] = {NULL};
