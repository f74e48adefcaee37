#include "core/notes.h"

#include "base/text.h"
#include "base/value.h"

#define OTHER_NOTES "There are more notes of this kind, which are not listed"

enum { MAX_MESSAGE_LENGTH = 1000 };

static const char *const topic_names[] = {
    [NOTE_NOT_ENFORCED] = "not-enforced",
    [NOTE_FAULT_NOT_MADE] = "fault-not-made",
    [NOTE_RUN] = "run",
};

void world_note(struct world *world, enum note_topic topic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    message[text_length_within(message, MAX_MESSAGE_LENGTH)] = '\0';

    if (world->notes == NULL)
        world->notes = json_object();
    json_t *counts = value_ensure(world->notes, topic_names[topic], json_object);
    bool is_kept =
        json_object_size(counts) < NOTES_MAX_PER_TOPIC || json_object_get(counts, message) != NULL;
    value_count(counts, is_kept ? message : OTHER_NOTES, 1);
    free(message);
}

void world_list_notes(const struct world *world, json_t *notes)
{
    const char *message;
    json_t *count;
    for (size_t topic = 0; topic < COUNT(topic_names); topic++)
        json_object_foreach (json_object_get(world->notes, topic_names[topic]), message, count)
            json_array_append_new(notes, json_pack("{ss so sI}", "topic", topic_names[topic],
                                                   "message", value_from_bytes(message), "count",
                                                   json_integer_value(count)));
}
