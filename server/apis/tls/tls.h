/* TLS handshakes as calls, and a scenario's `tls` settings. */
#pragma once

#include "core/api.h"

extern const struct api tls_api;
