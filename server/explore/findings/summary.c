#include "explore/findings/summary.h"

#include "base/read.h"
#include "base/text.h"
#include "report/words.h"

struct fault_counts summary_count_faults(const struct exploration *exploration)
{
    struct fault_counts counts = {exploration->queue.faults.count};
    LIST_EACH (struct fault, fault, &exploration->queue.faults) {
        bool done = fault->state == FAULT_JUDGED;
        counts.done += done;
        counts.judged += done && fault->outcome < OUTCOME_NEVER_FIRED;
        counts.unsettled += fault_is_unsettled(fault);
        counts.abandoned += fault->state == FAULT_ABANDONED;
    }
    return counts;
}

bool summary_is_complete(const struct exploration *exploration)
{
    struct fault_counts counts = summary_count_faults(exploration);
    return exploration->queue.steps != NULL && counts.done == counts.all &&
           !exploration_is_broken(exploration);
}

int64_t summary_runs_left(const struct exploration *exploration)
{
    int64_t left = exploration->started - exploration->finished +
                   (int64_t)batch_runs_needed(&exploration->queue.faults);
    int64_t suspects = 0;
    LIST_EACH (struct fault, fault, &exploration->queue.faults)
        suspects += fault->state == FAULT_SUSPECT;
    left += suspects + (suspects > 0 && exploration->baseline.count < BASELINE_RUNS);
    int64_t allowed = exploration->max_runs - exploration->finished;
    return exploration->max_runs > 0 && allowed < left ? allowed : left;
}

/* Its run planned those, so a search that is resumed has to make that run again. */
static bool has_untried_follow_ups(const struct fault *fault, const struct list *faults)
{
    if (fault->tolerated_in == 0)
        return false;
    LIST_EACH (struct fault, other, faults)
        if (other->state != FAULT_JUDGED && other->planned_in == fault->tolerated_in)
            return true;
    return false;
}

static void add_faults(json_t *summary, const struct list *faults)
{
    json_t *outcomes = json_object(), *tried = json_array(), *untried = json_array();
    for (size_t outcome = 0; outcome < OUTCOMES; outcome++)
        value_count(outcomes, outcome_words[outcome].name, 0);
    LIST_EACH (struct fault, fault, faults) {
        if (fault->state != FAULT_JUDGED) {
            const char *remark = " A run with it has gone wrong, and that is not settled.";
            json_array_append_new(untried, json_sprintf("%s%s", fault->sentence,
                                                        fault_is_unsettled(fault) ? remark : ""));
            continue;
        }
        const struct outcome_words *words = &outcome_words[fault->outcome];
        value_count(outcomes, words->name, 1);
        json_array_append_new(
            tried,
            json_pack("{ss ss ss ss* sO*}", "name", fault->name, "fault", fault->sentence,
                      "outcome", words->name, "severity", words->severity, "untried_follow_ups",
                      has_untried_follow_ups(fault, faults) ? json_true() : NULL));
    }
    json_object_update_new(
        summary, json_pack("{so so so}", "outcomes", outcomes, "untried", untried, "tried", tried));
}

static json_t *describe_finding(const struct exploration *exploration,
                                const struct finding *finding)
{
    const char *name = finding->name;
    struct buffer replay = {0};
    exploration_add_replay(exploration,
                           exploration->replay_start != NULL ? exploration->replay_start : "",
                           finding, &replay);
    json_t *description = finding_describe(finding);
    json_object_update_new(description,
                           json_pack("{sb ss++ ss++ so}", "accepted",
                                     accept_list_covers(exploration->accepted, name), "scenario",
                                     "findings/", name, ".yaml", "timeline", "findings/", name,
                                     "/timeline.html", "replay", value_from_bytes(replay.data)));
    buffer_free(&replay);
    return description;
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *const *one = left, *const *other = right;
    int order = finding_compare(*one, *other);
    return order != 0 ? order : strcmp((*one)->name, (*other)->name);
}

/* A cause has the rank of its worst finding. */
static void add_findings(json_t *summary, const struct exploration *exploration)
{
    const struct finding **ranked = xcalloc(exploration->findings.count + 1, sizeof(*ranked));
    size_t count = 0;
    LIST_EACH (struct finding, finding, &exploration->findings)
        ranked[count++] = finding;
    qsort(ranked, count, sizeof(*ranked), compare_findings);

    json_t *causes = json_array(), *findings = json_array(), *by_name = json_object();
    for (size_t i = 0; i < count; i++) {
        json_t *finding = describe_finding(exploration, ranked[i]);
        const char *name = value_text(finding, "cause");
        json_t *cause = json_object_get(by_name, name);
        if (cause == NULL) {
            cause =
                json_pack("{ss ss ss sb ss++ s[]}", "name", name, "title",
                          ranked[i]->mistake->title, "severity", outcome_label(ranked[i]->outcome),
                          "accepted", true, "report", "causes/", name, ".md", "findings");
            json_object_set_new(by_name, name, cause);
            json_array_append(causes, cause);
        }
        if (!value_is_true(finding, "accepted"))
            json_object_set_new(cause, "accepted", json_false());
        json_array_append(json_object_get(cause, "findings"), json_object_get(finding, "name"));
        json_array_append_new(findings, finding);
    }
    json_object_set_new(summary, "causes", causes);
    json_object_set_new(summary, "findings", findings);
    json_decref(by_name);
    free(ranked);
}

static void mark_upstream(json_t *summary, const char *api_name)
{
    json_object_set_new(summary, "upstream", json_string(api_name));
    for (const char *const *key = WORDS("causes", "findings"); *key != NULL; key++)
        ITEM_EACH (item, json_object_get(summary, *key))
            json_object_set_new(item, "upstream", json_string(api_name));
}

json_t *summary_of(const struct exploration *exploration)
{
    json_t *summary = json_pack(
        "{sI sI sI sI sI sI sb sb}", "skipped_seconds", (json_int_t)exploration->skipped_ms / 1000,
        "runs", (json_int_t)exploration->finished, "clean_runs",
        (json_int_t)exploration->clean_finished, "confirming_runs",
        (json_int_t)exploration->confirmations, "shared_runs", (json_int_t)exploration->shared_runs,
        "unexplained_runs", (json_int_t)exploration->unexplained_runs, "flaky",
        exploration_is_flaky(exploration), "complete", summary_is_complete(exploration));
    add_findings(summary, exploration);
    add_faults(summary, &exploration->queue.faults);
    if (exploration_upstream(exploration) != NULL)
        mark_upstream(summary, exploration_upstream(exploration));
    return summary;
}

bool summary_restore(json_t *summary, struct exploration *exploration)
{
    exploration->was_flaky = value_is_true(summary, "flaky");
    ITEM_EACH (fault, json_object_get(summary, "tried")) {
        const char *name = value_text(fault, "name"), *sentence = value_text(fault, "fault");
        enum outcome outcome =
            outcome_named(value_text(fault, "outcome"), value_text(fault, "severity"));
        if (name == NULL || sentence == NULL || outcome == OUTCOMES)
            return false;
        if (!value_is_true(fault, "untried_follow_ups"))
            fault_queue_restore(&exploration->queue, name, sentence, outcome);
    }
    ITEM_EACH (description, json_object_get(summary, "findings")) {
        struct finding *finding = finding_read(description);
        if (finding == NULL)
            return false;
        list_append(&exploration->findings, &finding->link);
    }
    return true;
}

void summary_keep_counts(json_t *summary, json_t *earlier)
{
    for (const char *const *key = WORDS("seconds", "skipped_seconds", "runs", "clean_runs",
                                        "confirming_runs", "shared_runs", "unexplained_runs");
         *key != NULL; key++)
        if (json_is_number(json_object_get(earlier, *key)))
            json_object_set(summary, *key, json_object_get(earlier, *key));
}

static bool is_replaced(const char *name, const struct exploration *exploration)
{
    if (exploration_finding(exploration, name) != NULL)
        return true;
    if (!summary_is_complete(exploration) || summary_count_faults(exploration).judged == 0)
        return false;
    bool covered = fault_filter_is_empty(&exploration->queue.filter);
    LIST_EACH (struct fault, fault, &exploration->queue.faults)
        covered |= fault_has_name(fault, name);
    return covered;
}

json_t *summary_earlier_findings(json_t *earlier, const struct exploration *exploration)
{
    json_t *kept = json_array();
    for (const char *const *key = WORDS("findings", "earlier_findings"); *key != NULL; key++)
        ITEM_EACH (finding, json_object_get(earlier, *key))
            if (!is_replaced(value_text_or(finding, "name", ""), exploration))
                json_array_append(kept, finding);
    return kept;
}

json_t *summary_finding(json_t *summary, const char *name)
{
    ITEM_EACH (finding, json_object_get(summary, "findings"))
        if (text_is(value_text(finding, "name"), name))
            return finding;
    return NULL;
}

const char *summary_label(json_t *item)
{
    return value_text_or(item, "severity", value_text_or(item, "outcome", ""));
}

json_t *summary_count_labels(json_t *summary)
{
    json_t *counts = json_object();
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
        value_count(counts, outcome_label(outcome), 0);
    ITEM_EACH (fault, json_object_get(summary, "tried"))
        value_count(counts, summary_label(fault), 1);
    return counts;
}

void summary_add_headline(json_t *summary, struct buffer *out)
{
    size_t causes = json_array_size(json_object_get(summary, "causes"));
    if (causes > 0) {
        words_add_count(out, (int64_t)causes, "cause");
        buffer_add(out, " with ");
    }
    words_add_count(out, (int64_t)json_array_size(json_object_get(summary, "findings")), "finding");
}
