#include "explore/judge/baseline.h"

#include <assert.h>

static void free_tallies(struct baseline *baseline)
{
    for (size_t i = 0; i < COUNT(baseline->tallies); i++)
        tally_free(&baseline->tallies[i]);
}

void baseline_add(struct baseline *baseline, struct evidence *run)
{
    assert(baseline->count < BASELINE_RUNS);
    baseline->runs[baseline->count++] = evidence_acquire(run);
    if (run->second == NULL && run->wall_ms > baseline->longest_ms)
        baseline->longest_ms = run->wall_ms;
    if (baseline->count < BASELINE_RUNS_TO_PLAN)
        return;
    symbols_learn(&baseline->symbols, baseline->runs, baseline->count);
    free_tallies(baseline);
    for (size_t i = 0; i < baseline->count; i++)
        baseline->tallies[i] = tally_of(baseline->runs[i], &baseline->symbols);
    if (run->second == NULL)
        return;
    baseline->repeatable = !evidence_command_failed(run->second);
    baseline->hangs_when_repeated = evidence_hung(run->second);
    if (baseline->repeatable)
        baseline->tallies[baseline->count] = tally_of(run->second, &baseline->symbols);
}

void baseline_free(struct baseline *baseline)
{
    for (size_t i = 0; i < baseline->count; i++)
        evidence_release(baseline->runs[i]);
    free_tallies(baseline);
    symbols_free(&baseline->symbols);
}
