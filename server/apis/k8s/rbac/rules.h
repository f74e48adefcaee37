/* What a PolicyRule allows. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Something that a user wants to do: to a resource, or else to a `path`. */
struct access {
    const char *verb;
    const char *path; /* NULL for a resource; otherwise the members below are ignored */
    const char *namespace, *group, *resource, *subresource; /* "" if there is none */
    const char *name; /* NULL asks for every name, which no list of resourceNames gives */
};

/* Whether any of an array of rules, which may be NULL, allows it. The namespace plays no part. */
bool rules_allow(const json_t *rules, const struct access *access);
