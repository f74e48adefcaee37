#include "explore/experiment.h"

#include "explore/findings/finding.h"

bool experiment_has_fired(const struct experiment *experiment, size_t index, json_t *rules)
{
    ITEM_EACH (rule, rules)
        if (json_equal(json_object_get(rule, "name"),
                       json_array_get(experiment->rule_names, index)))
            return value_integer(rule, "fired") > 0;
    return false;
}

static bool has_hung(json_t *verdict)
{
    return json_is_true(value_at(verdict, "command.timed_out")) ||
           json_is_false(value_at(verdict, "controller.at_rest"));
}

static bool has_failed(json_t *verdict)
{
    return has_hung(verdict) || value_integer(json_object_get(verdict, "command"), "status") != 0;
}

static bool wants_second_run(const struct experiment *experiment, json_t *verdict)
{
    json_t *command = json_object_get(verdict, "command");
    if (experiment->second_run == SECOND_RUN_NEVER || has_hung(verdict))
        return false;
    if (experiment->second_run == SECOND_RUN_AFTER_SUCCESS)
        return value_integer(command, "status") == 0;
    return value_integer(command, "status") != 0 &&
           experiment_has_fired(experiment, 0, json_object_get(verdict, "faults"));
}

bool experiment_prepare_second_run(const struct experiment *experiment, json_t *verdict,
                                   struct engine *engine)
{
    if (!wants_second_run(experiment, verdict))
        return false;
    ITEM_EACH (rule, json_object_get(verdict, "faults"))
        if (experiment->purpose != PURPOSE_CLEAN && rule_index >= experiment->own_rules)
            faults_remove(&engine->scenario.faults, value_text(rule, "name"));
    world_run(&engine->scenario.world);
    return true;
}

bool experiment_needs_control_run(const struct experiment *experiment, json_t *verdict)
{
    bool has_unmet = false;
    ITEM_EACH (expectation, json_object_get(verdict, "expectations"))
        has_unmet |= !value_is_true(expectation, "passed");
    return experiment->control_scenario != NULL && (has_failed(verdict) || has_unmet);
}

char *experiment_finding_name(const struct experiment *experiment, json_t *verdict)
{
    bool hung = has_hung(verdict), failed = has_failed(verdict);
    const struct damage *damage = LIST_ITEM(experiment->expected_damage.first, struct damage);
    if (experiment->batch.count != 1 || (!failed && damage == NULL))
        return NULL;
    return finding_name(experiment->batch.faults[0], hung, failed ? NULL : damage);
}

void experiment_free(struct experiment *experiment)
{
    damage_free_all(&experiment->expected_damage);
    json_decref(experiment->rule_names);
    free(experiment->scenario);
    free(experiment);
}
