/* What a scenario may say under `osb`, the catalog aside. */
#pragma once

#include "base/read.h"

/* The answer to a poll once a delete is over. */
enum osb_finished_delete {
    FINISHED_DELETE_SUCCEEDED,
    FINISHED_DELETE_GONE,
    FINISHED_DELETE_NOT_FOUND, /* against the specification, as some brokers are */
};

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
    enum osb_finished_delete finished_delete;
    bool delete_aborts_create;
    bool instance_usable, update_repeatable;
};

void osb_settings_read(struct osb_settings *settings, const struct node *node,
                       struct problem *problem);
void osb_settings_free(struct osb_settings *settings);
