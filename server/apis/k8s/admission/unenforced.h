/* What a real server's admission would enforce, and Raceway only stores. */
#pragma once

#include "apis/k8s/admission/match.h"

/* Names in the verdict each admission policy, quota, limit range and Pod Security level that would
 * have judged this write. */
void unenforced_note(const struct admission *admission);
