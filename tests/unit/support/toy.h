/* The smallest API that has everything faults can act on. That they work on it shows that they know
 * no real one.
 *
 *   POST /NAME    toy.create; starts work that takes "state" from "starting" to "ready" or "broken"
 *   PUT /NAME     toy.update; the body is merged in
 *   GET /NAME     toy.get, or toy.peek with ?peek, which the real thing would never serve stale
 *   GET /A,B      toy.get of several
 *   DELETE /NAME  toy.delete; refused while the thing that the body names as "user" exists
 *   GET /         toy.list, or toy.watch with ?watch
 */
#pragma once

#include "support/harness.h"

extern const struct api *const toy_apis[];

/* A refused scenario fails the test, and gives a harness with no scenario. */
struct harness *toy_start(const char *scenario);

/* `line` is "METHOD /target", and then optionally a space and a JSON body. */
struct answer *toy_send(struct harness *harness, const char *line);

/* Plays steps and checks each. A step is a line for toy_send, "wait MS", or "#N", which looks again
 * at the answer to step N, from 1. Then may come " -> " and what is wanted: a status, "held" or
 * "reset", and optionally YAML that the body must fit, or else its text followed by "..." if it is
 * still streaming and "." if not. `steps` ends in NULL. */
void toy_play(struct harness *harness, const char *const *steps);
