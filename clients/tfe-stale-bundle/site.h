/* What an operator does on a Terraform Enterprise site after its root has been renewed. */
#pragma once

/* Shakes hands with the server as the agent would, and if that fails, appends the new root to the
 * agent's bundle. */
void site_refresh_bundle(const char *agent);

/* Does what `terraform plan` does, but gives up on a stage that stays pending. Returns the exit
 * status. */
int site_plan(void);
