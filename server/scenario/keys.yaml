# The JSON Schema of scenario files, as `raceway schema` prints it. editor_schema.c adds the APIs'
# names to the definitions operation, error, kind and finding, so those are not listed here.
#
# tests/real/test_schema.py holds each key, word and bound here against the parser, and names any
# that is missing. To reach a mapping, it needs a complete example of it, and of those around it.
$schema: http://json-schema.org/draft-07/schema#
title: Raceway scenario
description: Which faults to inject, and what a correct client does.

definitions:
  # Values

  text: &text {type: [string, number, boolean]}
  texts: &texts {type: [string, number, boolean, array], items: *text}
  count: &count {type: integer, minimum: 0, maximum: 2147483647}
  flag: &flag {type: [boolean, string], pattern: ^(true|false|yes|no|on|off)$}
  duration: &duration
    type: [string, integer]
    minimum: 0
    maximum: 0
    pattern: ^(0|( *[0-9.]+ *[A-Za-z]+)+ *)$
    patternErrorMessage: A duration needs a unit, as in 500ms, 2s or 1m30s.
    examples: [500ms, 2s, 1m30s]
  stage: &stage
    enum: [before, after]
    enumDescriptions: [Before the request takes effect., After it has taken effect.]

  # Names

  glob: &glob {type: string, pattern: '[*?\[]'}
  operation:
    anyOf:
      # A scenario can add kinds to Kubernetes.
      - type: string
        pattern: ^k8s\.[a-z0-9/-]+\.(get|list|watch|create|update|patch|delete|deletecollection)$
  error: {}
  kind:
    anyOf: [{type: string, pattern: ^k8s\.|@}]
  finding: {}
  operations: &operations
    anyOf:
      - &operation {anyOf: [$ref: "#/definitions/operation", *glob]}
      - {type: array, items: *operation}

  # Matchers

  matcher: &matcher
    type: object
    additionalProperties: false
    examples: [match: elbv2.AddTags]
    properties: &matcher-keys
      match: {<<: *operations, description: "The operation: a name, a glob or a list."}
      object:
        <<: *texts
        description: >-
          Globs on the object's name, NAME or NAMESPACE/NAME, or on the path of a call that has no
          object. In until, after and before, "same" means the object of the other call.
      caller: {<<: *texts, description: "Globs on the access key, Kubernetes user or broker user."}
      effect:
        description: What the call does to its object.
        anyOf:
          - &effect
            enum: [read, create, update, delete, write]
            enumDescriptions: [Reads it., Creates it., Changes it., Deletes it., Any but read.]
          - {type: array, items: *effect}
      where: {type: object, description: Values at dotted paths in the decoded request.}
      duplicate:
        description: Whether the call equals an earlier write on the same object.
        anyOf:
          - {type: [boolean, string], pattern: ^(true|false|yes|no)$}
          - enum: [in-progress]
            enumDescriptions: [It repeats a write that is held or whose work is unfinished.]
      except:
        description: "What to leave out: a matcher, an operation, or a list of either."
        anyOf:
          - &exception {anyOf: [*operation, $ref: "#/definitions/matcher"]}
          - {type: array, items: *exception}
  outcome: &outcome
    <<: *matcher
    properties: &outcome-keys
      <<: *matcher-keys
      status:
        description: The status that the client got, such as 409 or 5xx, or a list of them.
        anyOf:
          - &status
            {type: [integer, string], minimum: 200, maximum: 599, pattern: "^[2-5xX][0-9xX]{2}$"}
          - {type: array, items: *status}
      error:
        description: "The error code that the client got: a name, a glob or a list."
        anyOf:
          - &error {anyOf: [$ref: "#/definitions/error", *glob]}
          - {type: array, items: *error}
      lost:
        description: true picks answers that the client did not get.
        anyOf: [*flag, {enum: [any], enumDescriptions: [Lost answers and the others alike.]}]

  # Windows

  forever: &forever {enum: [forever], enumDescriptions: [It never ends.]}
  length: &length {anyOf: [*duration, *forever]}
  limit: &limit
    <<: *length
    description: Ends an until or calls window after this much wall time. For until, default 5m.
  until:
    anyOf:
      - $ref: "#/definitions/operations"
      - <<: *matcher
        required: [match]
        properties:
          <<: *outcome-keys
          at:
            description: When the matching call ends the window.
            enum: [before, after]
            enumDescriptions: [On its arrival. The default., Once it is answered.]
          past: {<<: *flag, description: true counts a matching call that has already happened.}
          limit: *limit
        examples: [{match: elbv2.*, at: after}]
      - type: object
        additionalProperties: false
        required: [signal]
        properties:
          signal: {<<: *text, description: The name of a signal that the control API sends.}
          limit: *limit
        examples: [signal: go]
  window: &window
    type: object
    additionalProperties: false
    examples: [calls: 1]
    properties: &window-keys
      calls: {<<: *count, minimum: 1, description: For this many calls that consult the object.}
      for: &for {<<: *length, description: For this long on the scenario's clock.}
      until: &until
        description: Until a matching call, or a signal.
        allOf: [$ref: "#/definitions/until"]
      limit: *limit

  # Certificates

  root: &root
    enum: [first, second, third, first-expired, second-expired, third-expired]
    enumDescriptions:
      - The first authority's root.
      - The second authority's root.
      - The third authority's root.
      - An expired root of the first authority.
      - An expired root of the second authority.
      - An expired root of the third authority.
  trust: &trust
    type: object
    additionalProperties: false
    examples: [issuer: second]
    properties: &trust-keys
      issuer:
        description: The authority that signs the server's certificate.
        enum: [first, second, third]
        enumDescriptions: [The one at the start., Another one., Yet another one.]
      leaf:
        description: What the server's certificate is like.
        enum: [valid, expired, not-yet-valid, wrong-name, unknown-issuer, self-signed]
        enumDescriptions:
          - Nothing is wrong with it.
          - Its end is in the past.
          - Its start is in the future.
          - It is for another host.
          - It is signed by an authority that is in no bundle.
          - It is signed by itself.
      intermediate:
        description: What stands between the server's certificate and the root.
        enum: [none, valid, expired]
        enumDescriptions: [Nothing., A good certificate., An expired certificate.]
      bundles:
        description: The roots in each trust bundle, by its name. ca is the file ca.pem.
        type: object
        propertyNames: {pattern: "^[a-z0-9_-]{1,63}$"}
        additionalProperties: {anyOf: [*root, {type: array, items: *root}]}
        examples: [ca: [first, second]]

  # Rules

  call: &call
    type: object
    additionalProperties: false
    required: [call]
    examples: [{call: k8s.namespaces.create, with: {metadata: {name: demo}}}]
    properties: &call-keys
      call: {description: The operation to call., allOf: [$ref: "#/definitions/operation"]}
      with:
        type: object
        description: >-
          Its parameters. A resource's name may stand for its ARN. Variables such as ${OSB_URL} are
          filled in, and in interleave so are ${object.name} and ${object.namespace}.
  rule:
    type: object
    additionalProperties: false
    required: [match]
    examples: [{match: elbv2.CreateTargetGroup, lag: {calls: 1}}]
    properties:
      <<: *matcher-keys
      name: {<<: *text, description: For the verdict and the journal. Default fault-N.}
      description: {<<: *text, description: For readers.}
      skip: {<<: *count, description: Pass over this many matches first.}
      times:
        description: Act on this many matches, or on all until a window closes. Default 1.
        anyOf:
          - {type: integer, minimum: 1}
          - {enum: [always], enumDescriptions: [On every match.]}
          - *forever
          - <<: *window
            examples: [for: 2s, until: {signal: go}]
            properties: {for: *for, until: *until, limit: *limit}
      in_a_row: {<<: *count, minimum: 1, description: Pass over one match after acting on so many.}
      per:
        description: How skip and times count.
        enum: [object, rule]
        enumDescriptions: [For each operation and object apart. The default., Overall.]
      probability:
        description: Act on this share of matches, such as 0.25 or 25%.
        type: [number, string]
        minimum: 0
        maximum: 1
        pattern: ^[0-9.]+ *%?$
      optional: {<<: *flag, description: A rule that never fires fails the run unless this is true.}
      lag:
        description: The write commits, but some observers go on seeing the earlier state.
        anyOf:
          - *length
          - <<: *window
            properties:
              <<: *window-keys
              from:
                description: Who sees stale state. The default is whoever can in the real service.
                anyOf:
                  - &observer
                    anyOf:
                      - *operation
                      - enum: [authorizer, watch, references]
                        enumDescriptions: [Access checks., Open watches., In-use checks.]
                  - {type: array, items: *observer}
              caller: {<<: *texts, description: Only these callers see stale state. Default all.}
              after: {<<: *count, description: Let this many calls see the new state first.}
      reply:
        description: Answer with the API's own error, or with exact bytes.
        type: object
        additionalProperties: false
        examples: [error: duplicate, status: 503]
        properties:
          error:
            description: The API's own error of this code.
            anyOf:
              - $ref: "#/definitions/error"
              - {enum: [duplicate], enumDescriptions: [Each API's own conflict error.]}
          message: {<<: *text, description: "Replaces the error's usual message. May hold ${object.name}."}
          status: {type: integer, minimum: 200, maximum: 599, description: In place of error.}
          body: {description: Goes with status. A mapping or list is sent as JSON.}
          headers:
            description: Added to the answer.
            type: object
            additionalProperties: *text
            examples: [Retry-After: 1]
          commit:
            description: true lets the request take effect first; a window, when that closes.
            anyOf: [*flag, *length, *window]
      hold:
        description: Park the request for a window. A duration alone is plain latency.
        anyOf:
          - *length
          - <<: *window
            properties:
              <<: *window-keys
              at: {<<: *stage, description: Where the request waits. Default before.}
      cut:
        description: Reset the connection, or end a watch.
        anyOf:
          - &point
            enum: [before, after, mid-body]
            enumDescriptions:
              - Before the request takes effect.
              - "After it has taken effect: the lost response."
              - Part of the way through the answer.
          - type: object
            additionalProperties: false
            required: [at]
            examples: [{at: after, how: close}]
            properties:
              at: {<<: *point, description: When the connection ends.}
              how:
                description: How the connection ends.
                enum: [reset, close]
                enumDescriptions: [Abruptly. The default., "In good order, as at a proxy."]
      settle:
        description: Decide when and how the background work that the call starts ends.
        anyOf:
          - *length
          - &ending {enum: [succeeded, failed], enumDescriptions: [It succeeds., It fails.]}
          - <<: *window
            examples: [outcome: failed, calls: 1]
            properties:
              <<: *window-keys
              outcome: {<<: *ending, description: How the work ends.}
              message: {<<: *text, description: What the API says of the outcome.}
      interleave:
        <<: *call
        description: Another actor makes a call just before or after the request.
        properties:
          <<: *call-keys
          at: {<<: *stage, description: When the call is made. Default before.}
      cert:
        <<: *trust
        description: Switch the served certificates, or rewrite trust bundles.
        properties:
          <<: *trust-keys
          at: {<<: *stage, description: When the change is made. Default before.}
          connections:
            description: What becomes of open TLS connections.
            enum: [keep, drop]
            enumDescriptions: [They stay open. The default., They are ended.]
      restart:
        description: Kill the process of --controller at this call, and start it again.
        enum: [before, after]
        enumDescriptions: [Before the request takes effect., After it has taken effect.]

  # Expectations

  bounds: &bounds
    anyOf:
      - *count
      - type: object
        additionalProperties: false
        examples: [min: 1]
        properties:
          min: {<<: *count, description: At least this many.}
          max: {<<: *count, description: At most this many.}
  order: {anyOf: [$ref: "#/definitions/operations", *outcome]}
  expectation:
    anyOf:
      - <<: *matcher
        required: [match]
        properties:
          <<:
            - *outcome-keys
            - &expectation-keys
              description: {<<: *text, description: Replaces the expectation's text in the verdict.}
              object: {<<: *texts, description: Globs on the object's name.}
              count: {<<: *bounds, description: "How many for each object: N or {min, max}."}
              total: {<<: *bounds, description: "How many overall: N or {min, max}."}
          after:
            description: Each picked call must be answered after some call that this matches.
            allOf: [$ref: "#/definitions/order"]
          before:
            description: Each picked call must be answered before any call that this matches.
            allOf: [$ref: "#/definitions/order"]
      - type: object
        additionalProperties: false
        required: [leftover]
        examples: [leftover: elbv2.*]
        properties:
          <<: *expectation-keys
          leftover: &kinds
            description: Picks objects of these kinds that the client created and did not delete.
            anyOf:
              - &kind {anyOf: [$ref: "#/definitions/kind", *glob]}
              - {type: array, items: *kind}
      - type: object
        additionalProperties: false
        required: [state]
        examples: [state: elbv2.*]
        properties:
          <<: *expectation-keys
          state: {<<: *kinds, description: Picks objects of these kinds that exist at the end.}
          where: {type: object, description: Values at dotted paths in the stored object.}
          checksums:
            description: What explore writes in place of where, to keep values out of its findings.
            type: object
      - type: object
        additionalProperties: false
        required: [finding]
        examples: [finding: osb.*]
        properties:
          <<: *expectation-keys
          finding:
            description: Picks what an API found in the client's conduct.
            anyOf:
              - &finding {anyOf: [$ref: "#/definitions/finding", *glob]}
              - {type: array, items: *finding}
          level:
            description: Picks only findings of these levels.
            anyOf:
              - &level
                anyOf:
                  - enum: [note, warning, breach]
                    enumDescriptions: [Breaks no rule., Against a SHOULD., Against a MUST.]
                  - *glob
              - {type: array, items: *level}

  # A broker's catalog

  extensions: &extensions {type: object, description: "Further fields, served as they are."}
  input: &input
    type: object
    additionalProperties: false
    properties:
      parameters: {type: object, description: A JSON Schema that names its draft in $schema.}
      extensions: *extensions
  mode: &mode
    enum: [sync, optional, async]
    enumDescriptions:
      - Ends at once.
      - Has to be polled by a client that accepts that.
      - Has to be polled.
  plan:
    type: object
    additionalProperties: false
    required: [id, name, description]
    examples: &plans [{id: small-id, name: small, description: A small one.}]
    properties:
      id: {<<: *text, description: Unique among all plans.}
      name: {<<: *text, description: Unique in its service.}
      description: {<<: *text, description: Shown in the catalog.}
      metadata: &metadata {type: object, description: Served as it is.}
      free: {<<: *flag, description: Whether the plan costs nothing.}
      bindable: {<<: *flag, description: Overrides the service's bindable.}
      binding_rotatable: {<<: *flag, description: Whether bindings can be rotated.}
      plan_updateable: {<<: *flag, description: Overrides the service's plan_updateable.}
      maximum_polling_duration:
        {<<: *count, minimum: 1, description: For how many seconds a platform should poll.}
      extensions: *extensions
      maintenance_info:
        description: The version that instances of the plan run.
        type: object
        additionalProperties: false
        required: [version]
        examples: [version: 1.0.0]
        properties:
          version: {type: string, pattern: '^\d+\.\d+\.\d+', description: A semantic version.}
          description: {<<: *text, description: What an update to it does.}
          extensions: *extensions
      schemas:
        description: What parameters the plan takes.
        type: object
        additionalProperties: false
        properties:
          extensions: *extensions
          service_instance:
            description: For instances.
            type: object
            additionalProperties: false
            properties:
              create: {<<: *input, description: For a provision.}
              update: {<<: *input, description: For an update.}
              extensions: *extensions
          service_binding:
            description: For bindings.
            type: object
            additionalProperties: false
            properties:
              create: {<<: *input, description: For a bind.}
              extensions: *extensions
      raceway:
        description: How the plan behaves. It is not served.
        type: object
        additionalProperties: false
        properties:
          mode: {<<: *mode, description: How operations on instances end. Default sync.}
          binding_mode: {<<: *mode, description: The same for bindings.}
          requires_app: {<<: *flag, description: A bind without an app_guid gets RequiresApp.}
          check_parameters: {<<: *flag, description: false serves schemas without enforcing them.}
          binding_lifetime: {<<: *duration, description: Sets expires_at and renew_before.}
          credentials: {type: object, description: What a binding returns.}
          labels: {type: object, description: The labels that an instance returns.}
          attributes: {type: object, description: The attributes that an instance returns.}
  service:
    type: object
    additionalProperties: false
    required: [id, name, description, bindable, plans]
    examples: &services
      - id: db-id
        name: db
        description: A database.
        bindable: true
        bindings_retrievable: true
        plans: *plans
    properties:
      id: {<<: *text, description: Unique among services.}
      name: {<<: *text, description: Unique among services.}
      description: {<<: *text, description: Shown in the catalog.}
      tags: {<<: *texts, description: Shown in the catalog.}
      requires:
        description: The permissions that the service needs.
        type: array
        items:
          enum: [syslog_drain, route_forwarding, volume_mount]
          enumDescriptions: [To receive logs., To stand in an app's route., To mount volumes.]
      bindable: {<<: *flag, description: Whether instances can be bound.}
      instances_retrievable: {<<: *flag, description: Whether instances can be fetched.}
      bindings_retrievable: {<<: *flag, description: Whether bindings can be fetched.}
      allow_context_updates: {<<: *flag, description: Whether an update may change context alone.}
      plan_updateable: {<<: *flag, description: Whether an instance can change its plan.}
      metadata: *metadata
      dashboard_client: *metadata
      extensions: *extensions
      plans: {type: array, items: {$ref: "#/definitions/plan"}, description: At least one plan.}

type: object
additionalProperties: false
properties:
  description: {<<: *text, description: For readers.}
  source: {<<: *texts, description: Where the bug was reported.}
  bug:
    description: For readers. Which client the scenario concerns, and how its bug shows.
    type: object
    additionalProperties: false
    properties:
      client: {<<: *text, description: The program that has the bug.}
      symptom: {<<: *text, description: "What a failing run prints: the text for --expect-failure."}
      affected: {<<: *text, description: The releases with the bug.}
      fixed: {<<: *text, description: The first release without it.}
      command: {<<: *text, description: What to run under the scenario.}
      tested: {<<: *text, description: The releases that the scenario is tested with.}
      stand_in: {<<: *text, description: What plays the client's calls in a test in its place.}
  seed:
    description: Ids and random draws derive from it. Default 0.
    anyOf:
      - {type: integer, minimum: 0}
      - {enum: [random], enumDescriptions: [Another for each run. The verdict names it.]}
  clock:
    description: The scenario's clock.
    enum: [wall, manual]
    enumDescriptions:
      - Follows real time. The default.
      - Starts at 2030-01-01, and moves only through the control API.
  given:
    description: Calls made before the client starts. Each must succeed.
    type: array
    items: {$ref: "#/definitions/call"}
  faults:
    description: Rules. Each is a matcher and one action.
    type: array
    items: {$ref: "#/definitions/rule"}
  expect:
    description: What a correct client does.
    type: array
    items: {$ref: "#/definitions/expectation"}

  aws:
    description: Settings of AWS.
    type: object
    additionalProperties: false
    properties:
      region:
        description: Given to the client, and used by given. Default us-east-1.
        type: string
        pattern: ^[a-z]+(-[a-z]+)+-[0-9]+$
      quotas: {<<: *flag, description: false lifts the default quotas.}
      page_size: {type: integer, minimum: 1, maximum: 400, description: The longest page of a list.}

  k8s:
    description: Settings of Kubernetes.
    type: object
    additionalProperties: false
    properties:
      controllers: {<<: *flag, description: false turns off the background work.}
      workload_controllers: {<<: *flag, description: false leaves Deployments and Jobs to a real controller.}
      client_ca: {<<: *text, description: The CAs of client certificates in PEM format.}
      service_cidr: {<<: *text, description: The IPv4 range of Services. Default 10.96.0.0/16.}
      notes_as_warnings: {<<: *flag, description: true also sends the verdict's notes to clients.}
      legacy_metadata: {<<: *flag, description: true gives a selfLink and no managedFields.}
      event_ttl: {<<: *duration, description: How long an Event lasts. Default 1h.}
      users:
        description: Further users, each with a kubeconfig context of the same name.
        type: array
        items:
          anyOf:
            - *text
            - type: object
              additionalProperties: false
              required: [name]
              examples: [name: alice]
              properties:
                name: {<<: *text, description: The user's name.}
                groups: {<<: *texts, description: The groups that the user is in.}
                token: {<<: *text, description: The user's bearer token.}
                uid: {<<: *text, description: The user's UID.}
      resources:
        description: Further kinds.
        type: array
        items:
          type: object
          additionalProperties: false
          required: [group, version, kind, plural]
          examples: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
          properties:
            group: {<<: *text, description: The API group.}
            version: {<<: *text, description: The API version.}
            kind: {<<: *text, description: The kind.}
            plural: {<<: *text, description: "Its name in paths, and in k8s.PLURAL.VERB."}
            namespaced: {<<: *flag, description: Whether objects are in namespaces. Default true.}
            short_names: {<<: *texts, description: Short names for kubectl.}
            subresources: {<<: *texts, description: "Subresources, such as status."}
            crd: {<<: *flag, description: true only names a kind whose CRD the client creates.}

  osb:
    description: Settings of the broker.
    type: object
    additionalProperties: false
    properties:
      catalog:
        description: The catalog as a broker serves it, or just its list of services.
        anyOf:
          - &service-list {type: array, items: {$ref: "#/definitions/service"}}
          - type: object
            additionalProperties: false
            required: [services]
            examples: [services: *services]
            properties:
              services: {<<: *service-list, description: The services on offer.}
      authenticate: {<<: *flag, description: false lets anyone in.}
      username: {<<: *text, description: For basic authentication. Default platform.}
      password: {<<: *text, description: For basic authentication. Default raceway.}
      token: {<<: *text, description: A bearer token to accept as well.}
      min_version: &version
        description: The oldest version to accept. Default 2.11.
        type: [number, string]
        pattern: ^2\.[0-9]+$
      max_version: {<<: *version, description: The newest version to accept. Default 2.17.}
      missing_version:
        description: The status for a request with no version header.
        enum: [412, 400]
        enumDescriptions: [Precondition Failed. The default., Bad Request.]
      polls: {<<: *count, description: How many polls get "in progress". Default 1.}
      retry_after: {<<: *duration, description: "The Retry-After on those, in whole seconds."}
      operation_prefix: {<<: *text, description: Text to start each operation with.}
      finished_delete:
        description: What a poll gets after a delete.
        enum: [succeeded, gone, not-found]
        enumDescriptions: [200 and succeeded. The default., "410.", "404, a broker's bug."]
      delete_during_create:
        description: What a delete does to an unfinished creation.
        enum: [refuse, abort]
        enumDescriptions: [It gets ConcurrencyError. The default., It ends the creation.]
      instance_usable: {<<: *flag, description: What the poll of a failed operation says of it.}
      update_repeatable: {<<: *flag, description: What the poll of a failed update says of it.}

  tls: {<<: *trust, description: The certificates and trust bundles at the start.}

  tfe:
    description: Settings of Terraform Enterprise.
    type: object
    additionalProperties: false
    properties:
      agents:
        description: The bundle of tls.bundles that each stage of a run trusts. Default ca.
        type: object
        additionalProperties: false
        properties:
          plan: {<<: *text, description: The bundle for plans.}
          cost_estimate: {<<: *text, description: The bundle for cost estimates.}
          policy_check: {<<: *text, description: The bundle for policy checks.}
