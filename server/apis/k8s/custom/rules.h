/* Evaluating the CEL rules of a custom resource. */
#pragma once

#include "apis/k8s/custom/report.h"
#include "apis/k8s/custom/schema.h"

/* What came of the rules. The caller makes the arrays; those that are NULL are not filled. */
struct rule_outcomes {
    json_t *causes;
    json_t *spared;      /* the causes about values that have not changed */
    json_t *unsupported; /* [rule, what it needs] for each that could not be decided */
};

/* `old` is NULL for a new value. */
void custom_check_rules(const struct rule_outcomes *outcomes, const struct json_place *place,
                        const struct jsonschema *schema, json_t *value, json_t *old);

/* A copy without the white space around it, for the caller to free. NULL gives "". */
char *rule_text_trimmed(const char *text);
