#include "apis/osb/platform/checks.h"

// clang-format off
#define SEND(request) {STEP_SEND, REQUEST_##request}
#define COMPLETE(request) {STEP_COMPLETE, REQUEST_##request}
#define HANG_UP(request) {STEP_HANG_UP, REQUEST_##request}
#define TOGETHER(first, second) {STEP_TOGETHER, REQUEST_##first, REQUEST_##second}
#define DURING(first, second) {STEP_DURING, REQUEST_##first, REQUEST_##second}
#define WAIT() {STEP_WAIT}
// clang-format on

const struct platform_check platform_checks[] = {
    {"life-cycle",
     {COMPLETE(PROVISION), SEND(FETCH_INSTANCE), COMPLETE(BIND), SEND(FETCH_BINDING),
      COMPLETE(UNBIND), SEND(FETCH_BINDING), SEND(UPDATE), WAIT(), COMPLETE(DEPROVISION),
      SEND(FETCH_INSTANCE), SEND(DEPROVISION)}},
    {"repeat-provision", {SEND(PROVISION), SEND(PROVISION), WAIT(), SEND(PROVISION)}},
    {"repeat-update", {COMPLETE(PROVISION), SEND(UPDATE), SEND(UPDATE)}},
    {"repeat-deprovision",
     {COMPLETE(PROVISION), SEND(DEPROVISION), SEND(DEPROVISION), WAIT(), SEND(DEPROVISION)}},
    {"repeat-bind",
     {COMPLETE(PROVISION), SEND(BIND), SEND(BIND), WAIT(), SEND(BIND), WAIT(), SEND(BIND)}},
    {"repeat-unbind",
     {COMPLETE(PROVISION), COMPLETE(BIND), SEND(UNBIND), SEND(UNBIND), WAIT(), SEND(UNBIND)}},
    {"conflicting-provision", {COMPLETE(PROVISION), SEND(OTHER_PROVISION)}},
    {"conflicting-bind", {COMPLETE(PROVISION), COMPLETE(BIND), SEND(OTHER_BIND)}},
    {"overlap-provision",
     {TOGETHER(PROVISION, PROVISION), WAIT(), TOGETHER(DEPROVISION, DEPROVISION)}},
    {"overlap-other-provision", {DURING(PROVISION, OTHER_PROVISION)}},
    {"overlap-other-bind", {COMPLETE(PROVISION), DURING(BIND, OTHER_BIND)}},
    {"overlap-bind", {COMPLETE(PROVISION), TOGETHER(BIND, BIND), WAIT(), TOGETHER(UNBIND, UNBIND)}},
    {"overlap-update",
     {DURING(PROVISION, UPDATE), WAIT(), COMPLETE(UPDATE), TOGETHER(UPDATE, UPDATE), WAIT(),
      DURING(UPDATE, DEPROVISION), WAIT(), COMPLETE(DEPROVISION)}},
    {"bind-during-update",
     {COMPLETE(PROVISION), DURING(UPDATE, BIND), WAIT(), COMPLETE(BIND), DURING(UPDATE, UNBIND),
      WAIT(), COMPLETE(UNBIND)}},
    {"abandon-provision",
     {DURING(PROVISION, DEPROVISION), WAIT(), SEND(FETCH_INSTANCE), COMPLETE(DEPROVISION)}},
    {"abandon-bind",
     {COMPLETE(PROVISION), DURING(BIND, UNBIND), WAIT(), SEND(FETCH_BINDING), COMPLETE(UNBIND)}},
    {"hang-up-provision", {HANG_UP(PROVISION), COMPLETE(PROVISION)}},
    {"hang-up-bind", {COMPLETE(PROVISION), HANG_UP(BIND), COMPLETE(BIND)}},
    {0},
};
