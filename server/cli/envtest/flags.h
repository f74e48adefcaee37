/* The command lines of etcd and kube-apiserver. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* A new object of names, without their dashes, and texts. A flag without a value is "true", and the
 * values of a repeated one are joined with commas. */
json_t *flags_parse(char **arguments);

/* Whether a real kube-apiserver that is given this flag behaves as Raceway does. */
bool flags_is_supported(const char *name, const char *value);
