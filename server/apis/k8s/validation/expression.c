#include "apis/k8s/validation/expression.h"

#include "apis/k8s/cel/libraries.h"
#include "cel/cel.h"

#define ANY (&cel_types[CEL_DYN])

static void compile(const struct site *at, const struct cel_variable *variables)
{
    if (site_is(at, "", "")) {
        site_required(at, "", NULL);
        return;
    }
    /* Raceway lacks this macro, and would take the name that it binds for an undeclared one. */
    if (strstr(site_text(at, ""), "cel.bind(") != NULL)
        return;
    struct buffer error = {0};
    struct cel_program *program = cel_compile(
        &(struct cel_environment){variables, kubernetes_libraries}, site_text(at, ""), &error);
    if (program == NULL)
        site_invalid(at, "", "compilation failed: %s", buffer_text(&error));
    cel_program_free(program);
    buffer_free(&error);
}

void valid_policy_expression(const struct site *at)
{
    static const struct cel_variable variables[] = {
        {"object", ANY},          {"oldObject", ANY}, {"request", ANY}, {"params", ANY},
        {"namespaceObject", ANY}, {"variables", ANY}, {"authorizer"},   {0},
    };
    compile(at, variables);
}

/* Raceway does not know the type of `device`, so what follows from it is not checked. */
void valid_device_expression(const struct site *at)
{
    compile(at, (const struct cel_variable[]){{"device"}, {0}});
}
