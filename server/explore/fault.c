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

char *fault_sentence(const struct fault *fault)
{
    return fault->parent != NULL ? xasprintf("%s Then: %s", fault->parent->text, fault->text)
                                 : xstrdup(fault->text);
}

void fault_settle(struct fault *fault, enum outcome outcome)
{
    fault->state = FAULT_JUDGED;
    fault->outcome = outcome;
    json_decref(fault->sighting);
    fault->sighting = NULL;
}

void fault_free(struct fault *fault)
{
    free(fault->name);
    free(fault->likes);
    free(fault->text);
    free(fault->operation);
    json_decref(fault->rule);
    json_decref(fault->objects);
    json_decref(fault->steps);
    json_decref(fault->sighting);
    free(fault);
}
