#include "scenario/builtin.h"
#include "support/toy.h"

static const char *problem_of(const char *scenario)
{
    return harness_try(scenario, toy_apis, (struct overrides){0})->problem;
}

TEST(mistakes_are_located_and_named)
{
    static const char *const cases[][2] = {
        {"seed: 1\nfault: []", "2: unknown key \"fault\"; did you mean \"faults\"?"},
        {"# nothing\n", "1: the scenario is empty"},
        {"just text", "1: a scenario is a mapping"},
        {"seed: 1\nSeed: 2", "2: the key \"Seed\" appears twice"},
        {"seed: -1", "1: seed must be a whole number from 0"},
        {"clock: manuel",
         "1: unknown value \"manuel\"; did you mean \"manual\"? (valid: wall, manual)"},
        {"toy:\n  color: red", "2: unknown key \"color\"; did you mean \"colour\"?"},
        {"faults:\n  match: toy.get", "1: faults must be a list"},
        {"faults:\n- cut: after\n  match:\n  - toy.get\n  - toy.crate",
         "5: unknown operation \"toy.crate\"; did you mean \"toy.create\"?"},
        {"faults:\n- match: toy.get\n  reply:\n    error: Bussy",
         "4: unknown toy error code \"Bussy\"; did you mean \"Busy\"?"},
        {"faults:\n- {name: x, match: toy.get, cut: after}\n- {name: x, match: toy.get, cut: "
         "after}",
         "3: there is already a rule named \"x\""},
        {"given:\n- call: toy.make", "2: unknown operation \"toy.make\""},
        {"given:\n- call: toy.create", "2: toy.create cannot be made: with needs a name"},
        {"given:\n- {call: toy.create, with: {name: a}}\n- {call: toy.create, with: {name: a}}",
         "3: toy.create got 409 Exists"},
        {"given:\n- {call: toy.create, with: {name: '${object.name}'}}",
         "2: ${object...} is known only"},
        {"bug:\n  symptoms: x", "2: unknown key \"symptoms\"; did you mean \"symptom\"?"},
        {"bug:\n  fixed: [1, 2]", "2: fixed must be"},
        {"expect:\n- count: 1", "2: an expectation needs match, leftover, finding or state"},
        {"expect:\n- {match: toy.get, count: {min: 0}}", "2: count allows any number"},
        {"expect:\n- {match: toy.get, total: {min: 2, max: 1}}", "2: min is above max"},
        {"expect:\n- {match: toy.get, status: ok}", "2: status must be like 200 or 4xx"},
        {"expect:\n- {match: toy.get, error: Mising}", "2: unknown error code \"Mising\""},
        {"expect:\n- leftover: toy.thing", "2: unknown kind \"toy.thing\""},
        {"expect:\n- finding: toy.broke", "2: unknown finding \"toy.broke\""},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_CONTAINS(problem_of(cases[i][0]), cases[i][1]);
}

TEST(mistakes_in_a_rule)
{
    static const char *const cases[][2] = {
        {"times: 1", "a rule needs an action"},
        {"cut: after, hold: 1s", "a rule has one action"},
        {"cut: after, tims: 2", "did you mean \"times\"?"},
        {"cut: after, times: 0", "times must be a number from 1 or \"always\""},
        {"cut: after, times: {calls: 2}", "unknown key \"calls\""},
        {"cut: after, times: {}", "times as a window needs for or until"},
        {"cut: after, in_a_row: 0", "in_a_row must be a whole number from 1"},
        {"cut: {how: close}", "at is missing"},
        {"cut: {at: after, how: shut}", "unknown value \"shut\""},
        {"cut: after, probability: 25", "probability must be from 0 to 1"},
        {"cut: after, probability: nan", "probability must be from 0 to 1"},
        {"cut: after, where: [a]", "where must map dotted paths"},
        {"cut: after, status: 200", "put it under reply"},
        {"cut: after, except: {}", "except needs"},
        {"cut: after, except: {match: }", "except needs"},
        {"cut: after, object: same", "\"same\" goes in until, after and before"},
        {"lag: 0s", "lag must be longer than 0"},
        {"hold: {until: {match: toy.get, at: after, status: 999}}", "status must be like"},
        {"cut: after, object: []", "this list is empty"},
        {"cut: ", "cut must be before, after or mid-body"},
        {"hold: 500", "must be a duration with a unit"},
        {"hold: {at: after}", "hold needs one of calls, for and until"},
        {"hold: {for: 1s, calls: 1}", "give only one of"},
        {"hold: {for: 1s, limit: 1s}", "limit goes with until or calls"},
        {"hold: {until: {object: a}}", "until needs match or signal"},
        {"hold: {until: {match: toy.get, status: 200}}", "add \"at: after\""},
        {"hold: {until: {signal: go, match: toy.get}}", "unknown key \"match\""},
        {"lag: {from: wach, for: 1s}", "unknown observer \"wach\"; did you mean \"watch\"?"},
        {"lag: {from: watch, calls: 1}", "an open watch makes no calls to count"},
        {"reply: {}", "reply needs either error or status"},
        {"reply: {error: Busy, status: 500}", "reply needs either error or status"},
        {"reply: {status: 99}", "status must be a whole number from 200 to 599"},
        {"reply: {status: 204, body: x}", "a 204 response cannot have a body"},
        {"reply: {status: 200, headers: {A: \"b\\r\\nC: d\"}}", "cannot hold a line break"},
        {"reply: {status: 200, headers: {'A: b': c}}", "cannot be a header's name"},
        {"reply: {status: 200, headers: {content-length: 1}}", "follows from the body"},
        {"settle: {}", "settle needs an outcome"},
        {"interleave: {call: toy.get, with: {name: '${object.nmae}'}}", "an object has only"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        CHECK_CONTAINS(problem_of(test_text("faults: [{match: toy.get, %s}]", cases[i][0])),
                       cases[i][1]);
}

TEST(letter_case_spacing_and_line_ends_change_nothing)
{
    struct harness *harness =
        toy_start("\xef\xbb\xbf"
                  "Clock: Manual\r\n\r\nGIVEN:\r\n"
                  "  - {Call: Toy.Create, With: {name: a}}\r\n"
                  "Faults:\r\n  - Match: TOY.GET\r\n    Times: Always\r\n"
                  "    Optional: Yes\r\n    Hold: {At: After, For: 500 MS}\r\n");
    toy_play(harness, WORDS("GET /a", "wait 499", "#1 -> held", "wait 1", "#1 -> 200"));
}

TEST(given_calls_bypass_rules_and_expectations)
{
    struct harness *harness =
        toy_start("{given: [{call: toy.create, with: {name: a}}],"
                  " faults: [{match: toy.create, optional: true, cut: before}],"
                  " expect: [{match: toy.create, total: 0}, {leftover: '*'}]}");
    toy_play(harness, WORDS("GET /a -> 200 {state: ready}"));
    CHECK_FITS(harness_verdict(harness), "{passed: true, calls: 1, faults: [{fired: 0}]}");
    CHECK_FITS(harness_journal(harness), "[{call: toy.create, origin: given}, {origin: null}]");
}

TEST(every_builtin_scenario_loads_and_describes_itself)
{
    for (const struct builtin_scenario *builtin = builtin_scenarios; builtin->name; builtin++) {
        test_context("%s", builtin->name);
        struct harness *harness = harness_try_builtin(builtin->text);
        if (CHECK_TEXT(harness->problem, NULL))
            CHECK(value_text(harness_verdict(harness), "description") != NULL);
    }
}

/* Overwrites, removes or repeats a few bytes. */
static char *mutated(const char *text, uint64_t *random)
{
    static const char symbols[] = "{}[],:-*&'\"\n #0az";
    size_t length = strlen(text), at = test_random(random, length);
    size_t end = at + test_random(random, 12) % (length - at);
    switch (test_random(random, 3)) {
    case 0:
        return xasprintf("%.*s%c%s", (int)at, text,
                         symbols[test_random(random, sizeof(symbols) - 1)], text + at + 1);
    case 1:
        return xasprintf("%.*s%s", (int)at, text, text + end);
    default:
        return xasprintf("%.*s%s", (int)end, text, text + at);
    }
}

TEST(a_damaged_scenario_is_refused_with_a_line_or_runs)
{
    const char *whole =
        "given: [{call: toy.create, with: {name: a}}]\nfaults:\n"
        "- {match: toy.update, where: {v: [1]}, lag: {from: [watch, toy.get], after: 1, calls: "
        "1}}\n"
        "- {match: '*', except: {object: b}, reply: {status: 500, headers: {A: b}, commit: {for: "
        "1s}}}\n"
        "- {match: toy.get, effect: [read], hold: {until: {match: toy.get, object: same, limit: "
        "1s}}}\n"
        "- {match: toy.create, duplicate: true, reply: {error: Busy}}\n"
        "- {match: toy.create, settle: {outcome: failed, until: {signal: go}}}\n"
        "- {match: toy.get, interleave: {call: toy.delete, with: {name: a}}}\n"
        "expect:\n- {match: toy.get, status: [2xx], count: {min: 1}, after: {match: toy.create}}\n"
        "- {finding: '*', level: warning}\n- {leftover: '*', object: [a]}\n";
    CHECK_TEXT(problem_of(whole), NULL);
    uint64_t random = 1;
    for (int round = 0; round < 3000; round++) {
        char *text = mutated(whole, &random);
        test_context("%s", text);
        struct harness *harness = harness_try(text, toy_apis, (struct overrides){0});
        free(text);
        if (harness->problem != NULL) {
            CHECK(harness->problem[0] != '0');
            continue;
        }
        toy_play(harness, WORDS("POST /b", "PUT /a {\"v\":1}", "GET /a", "GET /b", "wait 500"));
        CHECK(harness_verdict(harness) != NULL);
        harness_stop(harness);
    }
}

TEST(in_given_a_placeholder_of_the_request_is_some_templates_own_text)
{
    toy_play(toy_start("given: [{call: toy.create, with: {name: a, page: 'at ${request.uri}'}}]"),
             WORDS("GET /a -> 200 {page: 'at ${request.uri}'}"));
}
