#include "report/cause.h"

#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "core/api.h"
#include "report/words.h"

struct sentence {
    const struct api *const *apis;
    struct buffer text;
};

static void add_operation(struct sentence *out, const char *operation)
{
    bool is_short = traits_of(out->apis, operation)->has_short_operations;
    buffer_add(&out->text, is_short ? strchr(operation, '.') + 1 : operation);
}

/* "target group demo", from the `kind` and `object` of a line or a stale read. */
static void add_object(struct sentence *out, json_t *about)
{
    if (traits_add_noun(out->apis, value_text(about, "kind"), &out->text))
        buffer_add(&out->text, " ");
    buffer_add(&out->text, value_text(about, "object"));
}

/* "AddTags on target group demo". */
static void add_call(struct sentence *out, json_t *line)
{
    const char *operation = value_text(line, "call"), *object = value_text(line, "object");
    add_operation(out, operation);
    if (value_text(line, "path") != NULL)
        buffer_printf(&out->text, " on %s", value_text(line, "path"));
    if (*object == '\0')
        return;
    buffer_add(&out->text, " on ");
    if (traits_of(out->apis, operation)->operations_name_kinds)
        buffer_add(&out->text, object);
    else
        add_object(out, line);
}

static void add_outcome(struct sentence *out, json_t *line)
{
    buffer_add_number(&out->text, value_integer(line, "status"));
    if (value_text(line, "error") != NULL)
        buffer_printf(&out->text, " %s", value_text(line, "error"));
}

static bool has_window(json_t *action)
{
    return json_object_get(action, "from_ms") != NULL;
}

/* " for 300 ms", or what tells more of a window that took no time or has not closed. */
static void add_window(struct sentence *out, json_t *action)
{
    int64_t lasted = value_integer(action, "until_ms") - value_integer(action, "from_ms");
    if (value_is_true(action, "forever")) {
        buffer_add(&out->text, " for ever");
    } else if (json_object_get(action, "until_ms") == NULL) {
        buffer_add(&out->text, " for the rest of the run");
    } else if (lasted > 0) {
        buffer_add(&out->text, " for ");
        words_add_duration(&out->text, lasted);
    } else {
        buffer_add(&out->text, " for a moment");
    }
}

static void add_observer(struct sentence *out, json_t *line, const char *observer)
{
    if (text_is(observer, OBSERVER_AUTHORIZER))
        buffer_add(&out->text, "The authorizer, asked about ");
    else if (text_is(observer, OBSERVER_REFERENCES))
        buffer_add(&out->text, "The in-use check of ");
    add_operation(out, value_text(line, "call"));
    if (text_is(observer, OBSERVER_AUTHORIZER))
        buffer_add(&out->text, ",");
}

static int64_t ran_at_ms(json_t *line)
{
    size_t index;
    json_t *action;
    json_array_foreach (json_object_get(line, "actions"), index, action)
        if (has_window(action) && text_is(value_text(action, "at"), "after"))
            return value_integer(action, "from_ms");
    return value_integer(line, "at_ms");
}

static void tell_stale_read(struct sentence *out, json_t *line, json_t *read)
{
    const char *change = value_text(read, "change");
    add_observer(out, line, value_text(read, "observer"));
    if (text_is(value_text(read, "saw"), "absent"))
        buffer_add(&out->text, " could not see ");
    else
        buffer_add(&out->text,
                   text_is(change, "deleted") ? " still saw " : " saw an old version of ");
    add_object(out, read);
    buffer_printf(&out->text, ", %s ", change);
    int64_t age = ran_at_ms(line) - value_integer(json_object_get(read, "write"), "at_ms");
    if (age > 0)
        words_add_duration(&out->text, age);
    buffer_add(&out->text, age > 0 ? " earlier" : "a moment earlier");
}

static void tell_lag(struct sentence *out, json_t *line, json_t *action)
{
    bool held_a_watch = json_object_get(action, "watchers") != NULL;
    buffer_add(&out->text, held_a_watch ? "Watchers were not told of " : "");
    add_call(out, line);
    buffer_add(&out->text, held_a_watch ? "" : " was made to lag");
    if (json_object_get(action, "until_ms") != NULL || value_is_true(action, "forever"))
        add_window(out, action);
}

static void tell_reply(struct sentence *out, json_t *line, json_t *action)
{
    bool refused = value_integer(line, "status") >= 400;
    add_call(out, line);
    if (value_is_true(line, "duplicate"))
        buffer_add(&out->text, ", a duplicate,");
    if (value_is_true(action, "committed"))
        buffer_add(&out->text, " took effect, but was answered ");
    else
        buffer_add(&out->text, refused ? " was made to fail with " : " was answered ");
    add_outcome(out, line);
    if (has_window(action)) {
        buffer_add(&out->text, ", while its effect was delayed");
        add_window(out, action);
    } else if (!refused && value_text(line, "effect") != NULL &&
               !value_is_true(action, "committed")) {
        buffer_add(&out->text, ", but had no effect");
    }
}

static void tell_hold(struct sentence *out, json_t *line, json_t *action)
{
    bool after = text_is(value_text(action, "at"), "after");
    buffer_add(&out->text, after ? "The answer to " : "");
    add_call(out, line);
    if (json_object_get(action, "until_ms") == NULL) {
        buffer_add(&out->text, after ? " is being held" : " is being held before it runs");
        return;
    }
    if (value_is_true(action, "past")) {
        buffer_add(&out->text,
                   " did not have to wait, because the awaited call had already happened");
        return;
    }
    buffer_add(&out->text, " was held");
    add_window(out, action);
    buffer_add(&out->text, after || value_is_true(action, "forever") ? "" : " before it ran");
    if (value_is_true(line, "lost"))
        buffer_add(&out->text, ", and the client never got an answer");
}

static void tell_cut(struct sentence *out, json_t *line, json_t *action)
{
    add_call(out, line);
    if (value_integer(line, "status") == 0)
        buffer_add(&out->text, " lost its connection before it ran");
    else if (!value_is_true(line, "lost"))
        buffer_add(&out->text, " had its stream ended at once");
    else
        buffer_printf(&out->text, " %s, but its answer was %s",
                      value_is_true(action, "committed") ? "took effect" : "ran",
                      value_is_true(action, "half") ? "cut off halfway" : "lost");
}

static void tell_restart(struct sentence *out, json_t *line, json_t *action UNUSED)
{
    bool ran = value_integer(line, "status") != 0;
    buffer_printf(&out->text, "The controller was restarted just %s ", ran ? "after" : "before");
    add_call(out, line);
}

static void tell_settle(struct sentence *out, json_t *line, json_t *action)
{
    const char *outcome = value_text(action, "outcome");
    buffer_add(&out->text, value_is_true(line, "duplicate") ? "The background work of the repeated "
                                                            : "The background work of ");
    add_call(out, line);
    buffer_add(&out->text, " was ");
    if (has_window(action)) {
        buffer_add(&out->text, "kept running");
        add_window(out, action);
        buffer_add(&out->text, outcome != NULL ? ", and " : "");
    }
    if (outcome != NULL)
        buffer_add(&out->text, text_is(outcome, "failed") ? "made to fail" : "made to succeed");
}

static void tell_interleave(struct sentence *out, json_t *line, json_t *action)
{
    buffer_add(&out->text, "Another actor called ");
    add_operation(out, value_text(action, "call"));
    buffer_printf(&out->text, " just %s ", value_text(action, "at"));
    add_call(out, line);
    if (value_integer(line, "status") >= 400) {
        buffer_add(&out->text, ", which got ");
        add_outcome(out, line);
    }
}

static void tell_cert(struct sentence *out, json_t *line, json_t *action)
{
    buffer_printf(&out->text, "The certificates were changed just %s ", value_text(action, "at"));
    add_call(out, line);
    const char *intermediate = value_text_or(action, "intermediate", "none");
    buffer_printf(&out->text, ", leaving issuer %s and leaf %s",
                  value_text_or(action, "issuer", "?"), value_text_or(action, "leaf", "?"));
    if (!text_is(intermediate, "none"))
        buffer_printf(&out->text, ", with intermediate %s", intermediate);
    json_t *bundles = json_object_get(action, "bundles");
    for (size_t i = 0; i < json_array_size(bundles); i++)
        buffer_printf(&out->text, "; bundle %s was rewritten",
                      json_string_value(json_array_get(bundles, i)));
    if (value_text(action, "connections") != NULL)
        buffer_add(&out->text, "; open connections were dropped");
}

/* For an action with no wording of its own. `action` may be NULL. */
static void tell_any(struct sentence *out, json_t *line, json_t *action)
{
    const char *origin = value_text(line, "origin");
    add_call(out, line);
    if (action == NULL && text_is(origin, "interleave")) {
        buffer_add(&out->text, " was called by another actor");
    } else if (action == NULL && text_is(origin, "commit")) {
        buffer_add(&out->text, " ran only now, after its answer");
    } else {
        buffer_printf(&out->text, " was changed by a %s, and got ",
                      value_text_or(action, "action", "fault"));
        add_outcome(out, line);
    }
}

typedef void cause_writer(struct sentence *out, json_t *line, json_t *action);

static cause_writer *writer_for(json_t *action)
{
    static const struct {
        const char *action;
        cause_writer *tell;
    } writers[] = {
        {"lag", tell_lag},   {"reply", tell_reply},     {"hold", tell_hold},
        {"cut", tell_cut},   {"settle", tell_settle},   {"interleave", tell_interleave},
        {"cert", tell_cert}, {"restart", tell_restart},
    };
    for (size_t i = 0; i < COUNT(writers); i++)
        if (text_is(value_text(action, "action"), writers[i].action))
            return writers[i].tell;
    return tell_any;
}

/* Leaves `text` empty. */
static json_t *new_cause(struct buffer *text, const char *rule_name)
{
    json_t *cause = json_pack("{ss* so}", "rule", rule_name, "text", value_from_bytes(text->data));
    buffer_free(text);
    return cause;
}

static json_t *tell_rule(const struct api *const *apis, json_t *line, const char *rule_name)
{
    json_t *read = journal_record_of(json_object_get(line, "stale"), rule_name);
    json_t *action = journal_record_of(json_object_get(line, "actions"), rule_name);
    /* The action names its object if that is not the call's first. */
    json_t *about_match = value_copy_members(json_copy(line), action, WORDS("object", "kind"));
    struct sentence sentence = {apis};
    if (read != NULL)
        tell_stale_read(&sentence, line, read);
    else
        writer_for(action)(&sentence, about_match, action);
    json_decref(about_match);
    buffer_printf(&sentence.text, " (rule %s)", rule_name);
    return new_cause(&sentence.text, rule_name);
}

/* The traits of the API that takes this for a failure which needs no rule, or NULL. */
static const struct api_traits *find_setup_failure(const struct api *const *apis, int status,
                                                   json_t *fields)
{
    json_t *detail = json_object_get(fields, "detail");
    for (; detail != NULL && *apis != NULL; apis++) {
        const struct api_traits *traits = (*apis)->traits;
        if (traits != NULL && traits->is_setup_failure != NULL &&
            traits->is_setup_failure(status, detail))
            return traits;
    }
    return NULL;
}

static bool is_setup_failure(const struct api *const *apis, int status, json_t *fields)
{
    return find_setup_failure(apis, status, fields) != NULL;
}

static json_t *tell_setup_failure(const struct api *const *apis, json_t *line)
{
    struct buffer text = {0};
    find_setup_failure(apis, (int)value_integer(line, "status"), line)
        ->explain_setup_failure(line, &text);
    return new_cause(&text, NULL);
}

static bool is_refused_duplicate(const struct api *const *apis UNUSED, int status, json_t *fields)
{
    return status >= 400 && value_is_true(fields, "duplicate");
}

static json_t *tell_duplicate(const struct api *const *apis, json_t *line)
{
    struct sentence sentence = {apis};
    add_call(&sentence, line);
    buffer_add(&sentence.text, " repeated an earlier call, and got ");
    add_outcome(&sentence, line);
    buffer_add(&sentence.text, " (no fault was injected)");
    return new_cause(&sentence.text, NULL);
}

json_t *causes_of_line(const struct api *const *apis, json_t *line)
{
    json_t *names = json_object_get(line, "faults"), *causes = json_array(), *item;
    size_t index;
    json_array_foreach (names, index, item)
        json_array_append_new(causes, tell_rule(apis, line, json_string_value(item)));
    if (names == NULL && value_text(line, "fault") != NULL)
        json_array_append_new(causes, tell_rule(apis, line, value_text(line, "fault")));
    /* A lag's own write has no `fault`. */
    json_array_foreach (json_object_get(line, "actions"), index, item)
        if (journal_record_of(causes, value_text(item, "rule")) == NULL)
            json_array_append_new(causes, tell_rule(apis, line, value_text(item, "rule")));
    if (is_setup_failure(apis, (int)value_integer(line, "status"), line))
        json_array_append_new(causes, tell_setup_failure(apis, line));
    return causes;
}

static void insert_in_order(json_t *causes, json_t *cause, json_t *line)
{
    json_int_t seq = value_integer(line, "seq");
    size_t place = json_array_size(causes);
    while (place > 0 && value_integer(json_array_get(causes, place - 1), "seq") > seq)
        place--;
    json_object_set_new(cause, "seq", json_integer(seq));
    json_array_insert_new(causes, place, cause);
}

static void insert_first(json_t *causes, const struct journal *journal,
                         bool (*fits)(const struct api *const *apis, int status, json_t *fields),
                         json_t *(*tell)(const struct api *const *apis, json_t *line))
{
    uint64_t seq = journal_dropped(journal) + 1;
    while (seq <= journal->last_seq &&
           !fits(journal->apis, journal_status(journal, seq), journal_extra(journal, seq)))
        seq++;
    json_t *line = journal_get(journal, seq);
    if (line != NULL)
        insert_in_order(causes, tell(journal->apis, line), line);
    json_decref(line);
}

json_t *causes_of_journal(const struct journal *journal)
{
    json_t *causes = json_array(), *line;
    const char *rule_name;
    json_object_foreach (journal->first_by_rule, rule_name, line)
        insert_in_order(causes, tell_rule(journal->apis, line, rule_name), line);
    insert_first(causes, journal, is_setup_failure, tell_setup_failure);
    if (json_array_size(causes) == 0)
        insert_first(causes, journal, is_refused_duplicate, tell_duplicate);
    return causes;
}
