#include "explore/fault.h"

#include <ctype.h>

/* A name has to fit in a file's, twice over for a fault that follows another. */
enum { MAX_NAME_LENGTH = 110 };

void fault_add_to_name(struct buffer *name, const char *operation)
{
    buffer_add(name, "-");
    for (const char *at = operation; *at != '\0' && name->length < MAX_NAME_LENGTH; at++) {
        if (isupper((unsigned char)*at) && at > operation && islower((unsigned char)at[-1]))
            buffer_add(name, "-");
        buffer_printf(name, "%c", isalnum((unsigned char)*at) ? tolower((unsigned char)*at) : '-');
    }
}

static void prepend(char **text, const char *first, const char *joint)
{
    char *joined = xasprintf("%s%s%s", first, joint, *text);
    free(*text);
    *text = joined;
}

void fault_set_parent(struct fault *fault, const struct fault *parent)
{
    fault->parent = parent;
    prepend(&fault->name, parent->name, FAULT_NAME_JOINT);
    prepend(&fault->sentence, parent->sentence, FAULT_SENTENCE_JOINT);
}

bool fault_depends_on_pace(const struct fault *fault)
{
    return fault->family == FAMILY_LATE_EVENT || fault->family == FAMILY_SLOW;
}

bool fault_is_unsettled(const struct fault *fault)
{
    return fault->state == FAULT_ABANDONED ||
           (fault->state != FAULT_JUDGED && fault->failed_alone + fault->failed_otherwise > 0);
}

void fault_suspect(struct fault *fault, enum outcome outcome, struct evidence *run,
                   const char *rule_name)
{
    fault->state = FAULT_SUSPECT;
    fault->outcome = outcome;
    evidence_release(fault->failed_run);
    free(fault->failed_rule_name);
    fault->failed_run = run != NULL ? evidence_acquire(run) : NULL;
    fault->failed_rule_name = run != NULL ? xstrdup(rule_name) : NULL;
}

void fault_settle(struct fault *fault, enum outcome outcome)
{
    fault_suspect(fault, outcome, NULL, NULL);
    fault->state = FAULT_JUDGED;
}

void fault_free(struct fault *fault)
{
    free(fault->name);
    free(fault->sentence);
    free(fault->operation);
    json_decref(fault->rule);
    json_decref(fault->objects);
    json_decref(fault->steps);
    evidence_release(fault->failed_run);
    free(fault->failed_rule_name);
    free(fault);
}
