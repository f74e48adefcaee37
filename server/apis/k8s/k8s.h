/* The Kubernetes API: one generic handler over a table of kinds. It claims every request. */
#pragma once

#include "core/api.h"

extern const struct api k8s_api;
