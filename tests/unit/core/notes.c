#include "core/notes.h"

#include "report/junit.h"
#include "report/verdict.h"
#include "support/toy.h"

TEST(equal_notes_are_counted_and_reach_every_report)
{
    struct harness *harness = toy_start("{}");
    struct world *world = &harness->simulator.engine->scenario.world;
    world_note(world, NOTE_FAULT_NOT_MADE, "The lag could not be made");
    for (int i = 0; i < 3; i++)
        world_note(world, NOTE_NOT_ENFORCED, "The policy %s was not enforced", "quota");
    json_t *verdict = harness_verdict(harness);
    CHECK_FITS(verdict, "{passed: true, notes: ["
                        "{topic: not-enforced, message: 'The policy quota was not enforced',"
                        " count: 3},"
                        "{topic: fault-not-made, message: The lag could not be made, count: 1}]}");
    struct buffer out = {0};
    verdict_write(verdict, &out);
    CHECK_CONTAINS(out.data, "enforced (3 times).\nraceway: note: The lag could not be made.\n");
    junit_write(verdict, &out);
    CHECK_CONTAINS(out.data, "name=\"The lag could not be made\"><skipped");
    buffer_free(&out);
}

TEST(one_topic_cannot_fill_the_verdict)
{
    struct harness *harness = toy_start("{}");
    struct world *world = &harness->simulator.engine->scenario.world;
    for (int i = 0; i < NOTES_MAX_PER_TOPIC + 7; i++)
        world_note(world, NOTE_NOT_ENFORCED, "Policy %d", i);
    world_note(world, NOTE_NOT_ENFORCED, "Policy 0");
    world_note(world, NOTE_RUN, "Something else");
    json_t *notes = json_object_get(harness_verdict(harness), "notes");
    CHECK_INT(json_array_size(notes), NOTES_MAX_PER_TOPIC + 2);
    CHECK_FITS(json_array_get(notes, 0), "{count: 2}");
    CHECK_FITS(json_array_get(notes, NOTES_MAX_PER_TOPIC), "{count: 7}");
    CHECK_FITS(json_array_get(notes, NOTES_MAX_PER_TOPIC + 1), "{message: Something else}");
}
