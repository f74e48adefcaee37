/* The rules for names, label keys and label values, with the real server's wording. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* A longer generateName is cut. */
enum { MAX_NAME_PREFIX_LENGTH = 58 };

enum name_rule {
    NAME_DNS_SUBDOMAIN,
    NAME_DNS_LABEL,
    NAME_DNS_1035_LABEL,
    NAME_PATH_SEGMENT, /* anything that can stand in a URL, as for the RBAC kinds */
    NAME_QUALIFIED,    /* label and annotation keys, finalizers */
    NAME_LABEL_VALUE,
    NAME_DATA_KEY, /* of a ConfigMap or a Secret */
};

/* A new array of the ways in which the name breaks the rule, or NULL if it keeps it. */
json_t *name_problems(enum name_rule rule, const char *name);

bool name_is_valid(enum name_rule rule, const char *name);

/* What a generateName stands for, with five letters that `bits` choose. For the caller to free. */
char *name_generate(const char *prefix, uint64_t bits);

/* Appends a cause for each problem. */
void name_validate(json_t *causes, enum name_rule rule, const char *name, const char *field);

/* The same where the causes show something other than what is checked. */
void name_validate_as(json_t *causes, enum name_rule rule, const char *name, const char *shown,
                      const char *field);

/* The same for every key and value of an object of labels, which may be NULL. */
void labels_check(json_t *causes, json_t *labels, const char *field);

/* The same for one of the matchExpressions of a LabelSelector. */
void label_requirement_check(json_t *causes, json_t *requirement, const char *field);

/* The same for a LabelSelector, which may be NULL. */
void label_selector_check(json_t *causes, json_t *selector, const char *field);
