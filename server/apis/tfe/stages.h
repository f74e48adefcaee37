/* A run's way through its stages. A stage is done once its agent has verified the served chain
 * against its bundle, and waits for as long as that fails.
 *
 * A stored run has "done", the number of its stages that are; "started" once it has left the queue;
 * "failure" while an agent cannot verify; and "ending" if it was errored or canceled. */
#pragma once

#include "apis/tfe/site.h"

#define TFE_FINDING_STUCK "tfe.stage.stuck"

/* As scenarios spell them; ends in NULL. */
extern const char *const tfe_stage_names[];

/* Queues a run that has just been stored, as background work. */
void tfe_queue_run(struct tfe_site *site, json_t *run);

/* Lets the agents try again. They do so when a client asks about the run, not on a timer, so that
 * the same calls get the same answers. */
void tfe_advance_run(struct tfe_site *site, const char *key);

/* `ending` is "errored" or "canceled"; `message` may be NULL. False if the run is over already. */
bool tfe_end_run(struct tfe_site *site, const char *key, const char *ending, const char *message);

bool tfe_run_is_over(json_t *run);
const char *tfe_run_status(json_t *run);
const char *tfe_stage_status(json_t *run, enum tfe_stage stage);

/* Whether the stage is neither waiting nor under way. */
bool tfe_stage_is_over(json_t *run, enum tfe_stage stage);

void tfe_audit(void *state, json_t *findings);
