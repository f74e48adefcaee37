/* What a scenario may say under `osb`, the catalog aside. */
#pragma once

#include "base/read.h"

struct osb_settings {
    bool authenticates;
    char *username, *password;
    char *basic; /* the two as an Authorization header carries them */
    char *token; /* or NULL */
    int min_version, max_version;
    int missing_version_status;
    int64_t polls;
    int64_t retry_after_seconds;
    char *operation_prefix;
    bool finished_delete_is_gone;
    bool delete_aborts_create;
    bool instance_usable, update_repeatable;
};

void osb_settings_read(struct osb_settings *settings, const struct node *node,
                       struct problem *problem);
void osb_settings_free(struct osb_settings *settings);
