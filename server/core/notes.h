/* Notes tell the reader of a verdict what a run did not test. They never fail a run. */
#pragma once

#include "core/world.h"

/* Of each topic, this many different notes are kept. One more then counts all the others. */
enum { NOTES_MAX_PER_TOPIC = 50 };

enum note_topic {
    NOTE_NOT_ENFORCED,   /* something is stored that the real service would have applied */
    NOTE_FAULT_NOT_MADE, /* a rule asks for a fault that cannot be made */
    NOTE_RUN,            /* anything else that limits what the run shows */
};

/* The message is one sentence with no full stop. It gets published, so it must hold no secret. An
 * equal message is counted and not repeated: name the policy or the rule, and not each call. */
void world_note(struct world *world, enum note_topic topic, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Appends {"topic", "message", "count"} for each note: by topic, and then oldest first. */
void world_list_notes(const struct world *world, json_t *notes);
