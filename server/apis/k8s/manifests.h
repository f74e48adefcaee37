/* Users' manifests, stored as `kubectl apply --server-side` would store them. */
#pragma once

#include "core/manifest.h"

extern const struct manifest_format k8s_manifests;
