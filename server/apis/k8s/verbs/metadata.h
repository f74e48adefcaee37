/* The rules that the metadata of every kind keeps. */
#pragma once

#include "apis/k8s/kind.h"

void metadata_validate(const struct write *write, json_t *causes);

/* Adds a cause unless the finalizer has a domain or is one of the server's own. */
void metadata_check_finalizer(json_t *causes, const char *name, const char *field);
