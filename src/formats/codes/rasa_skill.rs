crate::base::diagnostics::rules! {
    RELEASE_NOTE "rasa-skill/release-note" Info Style
    "A key, a spelling or an id works in only some releases of Rasa."
    "With no `rasaVersion`, the published shape and all later ones pass. The note names the releases."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
references:
  instructions: Quote the fee table.
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.
"#

    WRONG_RELEASE "rasa-skill/wrong-release" Error Runtime
    "A file has something that its release of Rasa refuses."
    "With no `rasaVersion` that is a top-level `requires`, which only 3.20 takes, or a mix that no release takes. What a release merely ignores only warns. Rasa: `skill.requires.removed`, `skill.markdown.unknown_frontmatter_key`, `mantle.validation.config.missing_llm`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
requires: session.project.user_name
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
precondition: signed_in
---
Look up the balance.
"#

    MISSING_NAME "rasa-skill/missing-name" Info Style
    "The skill has no `name`."
    "Older documentation requires one, and the loader does not."
    bad: r#"---
description: Tells the balance of an account.
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.
"#

    INVALID_ID "rasa-skill/invalid-id" Error Runtime
    "The folder is called `project` or `system`, or has a dot in its name."
    "The name of the folder is the id of the skill, and the namespace of its memory. Rasa: `mantle.validation.skill.reserved_id`, `mantle.validation.skill.invalid_id`."
    bad: r#"==> skills/project/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
utter:
  - utter_notice:
      on: activate
---
Look up the balance.
"#
    good: r#"==> skills/project_status/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
utter:
  - utter_notice:
      on: activate
---
Look up the balance.
"#

    HYPHENATED_ID "rasa-skill/hyphenated-id" Warning Runtime
    "The name of the folder has a hyphen."
    "In a condition it reads as a minus, so the memory of the skill is out of reach."
    bad: r#"==> skills/check-balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
utter:
  - utter_notice:
      on: activate
---
Look up the balance.
"#
    good: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
utter:
  - utter_notice:
      on: activate
---
Look up the balance.
"#

    NOT_BUNDLED "rasa-skill/not-bundled" Error Runtime
    "`routing.is_default` is set on a skill that does not come with Rasa."
    "Rasa: `mantle.validation.skill.is_default_not_allowed`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
routing:
  is_default: true
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
routing:
  engine_managed: true
---
Look up the balance.
"#

    INVALID_CONDITION "rasa-skill/invalid-condition" Error Runtime
    "A condition cannot be read."
    "A condition is Python, cut down to references, strings, numbers without a sign, `True`, `False`, `None`, comparisons, `and`, `or`, `not` and parentheses. Rasa does not check a tool's `requires`, a step's `complete_when` or a branch's `if`, and a tool with a broken one is never offered. Rasa: `mantle.validation.prose.invalid_if_expression`, `skill.complete_when.invalid`, `skill.markdown.invalid_utter`, `mantle.validation.precondition.invalid_satisfied_when`, `mantle.validation.response.invalid_condition`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
tool_constraints:
  - get_balance:
      requires: session.project.verified == true
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
tool_constraints:
  - get_balance:
      requires: session.project.verified == True
---
Look up the balance.
"#

    INVALID_COMPLETE_WHEN "rasa-skill/invalid-complete-when" Error Runtime
    "`complete_when` is empty, repeats a criterion, or is in a skill with no prose."
    "Rasa: `skill.complete_when.invalid`, `skill.complete_when.requires_prose`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
complete_when:
  criteria: []
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
complete_when:
  criteria: [The user has heard the balance.]
---
Look up the balance.
"#

    PRECONDITION_EXPRESSION "rasa-skill/precondition-expression" Warning Runtime
    "`precondition` looks like a condition."
    "It is a name, which agent.yml binds to a condition."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
precondition: session.project.verified == True
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
precondition: verified
---
Look up the balance.
"#

    INVALID_IMPORT "rasa-skill/invalid-import" Error Runtime
    "An item of `import_tools` is malformed, repeated or reserved."
    "Rasa: `skill.markdown.invalid_import_tools`, `skill.import_tools.invalid_shared_tool`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
import_tools:
  - mcp/bank/get_balance
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
import_tools:
  - mcp/bank:get_balance
---
Look up the balance.
"#

    REPEATED_TOOL "rasa-skill/repeated-tool" Warning Style
    "A tool is in `tool_constraints` twice."
    "Rasa keeps only its last options, without a word."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
tool_constraints:
  - get_balance:
      on_success: utter_done
  - get_balance:
      on_failure: utter_sorry
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
tool_constraints:
  - get_balance:
      on_success: utter_done
      on_failure: utter_sorry
---
Look up the balance.
"#

    CONFIRMATION_OFF "rasa-skill/confirmation-off" Warning Runtime
    "`requires_confirmation` lacks `enabled: true`."
    "Rasa accepts that, and runs the tool without asking."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
tool_constraints:
  - get_balance:
      requires_confirmation:
        utter_for_confirmation: utter_sure
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
tool_constraints:
  - get_balance:
      requires_confirmation:
        enabled: true
        utter_for_confirmation: utter_sure
---
Look up the balance.
"#

    INVALID_UTTER "rasa-skill/invalid-utter" Error Runtime
    "An item of `utter` has no trigger, or names a response twice."
    "Rasa: `skill.markdown.invalid_utter`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
utter:
  - utter_notice:
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
utter:
  - utter_notice:
      on: activate
---
Look up the balance.
"#

    EMPTY_BODY "rasa-skill/empty-body" Error Runtime
    "The skill has neither prose nor an ordered block."
    "Rasa: `skill.markdown.missing_instructions`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---

"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.
"#

    EMPTY_IF "rasa-skill/empty-if" Error Runtime
    "An `if:` paragraph has no condition, or no text."
    "Rasa: `skill.markdown.empty_prose_if_condition`, `skill.markdown.empty_prose_if_body`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
if: session.project.user_name

Greet them by name.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
if: session.project.user_name
Greet them by name.
"#

    ELSE_PARAGRAPH "rasa-skill/else-paragraph" Error Runtime
    "A paragraph starts with `else:` or `elif:`."
    "Each conditional paragraph stands on its own. Rasa: `skill.markdown.unsupported_prose_else`, `skill.markdown.unsupported_prose_elif`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
if: session.project.user_name
Greet them by name.

else:
Ask their name.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
if: session.project.user_name
Greet them by name.

if: not session.project.user_name
Ask their name.
"#

    IF_IN_PARAGRAPH "rasa-skill/if-in-paragraph" Error Runtime
    "An `if:` line is in the middle of a paragraph."
    "There it is ordinary text, and what follows is always shown. It is an error if it has a `session.` reference, which Rasa refuses in text (`mantle.validation.prose.session_reference_in_instructions`), and otherwise only warns."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
Be brief.
if: session.project.user_name
Greet them by name.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
Be brief.

if: session.project.user_name
Greet them by name.
"#

    INVALID_TOKEN "rasa-skill/invalid-token" Error Runtime
    "An `@` token has too few or too many parts."
    "The tokens are `@skill.ID`, `@block.ID`, `@tool.NAME` and `@memory.NAMESPACE.ENTRY`. Rasa: `mantle.validation.prose.incomplete_at_reference`, `mantle.validation.prose.incomplete_memory_reference`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
Greet @memory.user_name.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
Greet @memory.project.user_name.
"#

    SESSION_IN_PROSE "rasa-skill/session-in-prose" Error Runtime
    "Prose or the instructions of a step have a `session.` reference."
    "It belongs in conditions, and is not filled in elsewhere. Rasa: `mantle.validation.prose.session_reference_in_instructions`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
Greet session.project.user_name.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
Greet @memory.project.user_name.
"#

    UNKNOWN_BLOCK "rasa-skill/unknown-block" Error Runtime
    "`@block.` or a step names no block of the file."
    "Rasa: `skill.markdown.invalid_block_reference`, `skill.markdown.invalid_step_target`, `skill.referenced.invalid_block`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
Run @block.mian.

:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance
:::
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
Run @block.main.

:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance
:::
"#

    UNREAD_BLOCK "rasa-skill/unread-block" Error Runtime
    "Rasa does not see an ordered block as one."
    "A block that is not closed, or has quotes around its id, becomes prose without a word, and this warns. If another block follows an unclosed one, Rasa reads the two as one and fails, and this is an error."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance

:::ordered_block id=other
steps:
  - id: fetch
    execute_tool: get_balance
:::
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance
:::
"#

    INVALID_BLOCK "rasa-skill/invalid-block" Error Runtime
    "A block has no id, a repeated id or no keys, or has `description` or `routable`."
    "Rasa 3.20 still takes `description`. Rasa: `skill.markdown.invalid_ordered_block`, `skill.markdown.ordered_block_description_forbidden`, `skill.markdown.ordered_block_routable_forbidden`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
description: Fetches it.
steps:
  - id: fetch
    execute_tool: get_balance
:::
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance
:::
"#

    ENTRY_BLOCK "rasa-skill/entry-block" Error Runtime
    "A skill without prose has no single block that leads to all the others."
    "Rasa: `mantle.validation.skill.no_entry_block`, `mantle.validation.skill.multiple_entry_blocks`, `mantle.validation.skill.unreachable_ordered_block`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance
:::

:::ordered_block id=other
steps:
  - id: fetch
    execute_tool: get_balance
:::
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: go
    call: other
:::

:::ordered_block id=other
steps:
  - id: fetch
    execute_tool: get_balance
:::
"#

    INVALID_STEP "rasa-skill/invalid-step" Error Runtime
    "A step has no kind, two kinds, a key of another kind or a repeated id."
    "A step has an `id` and one of: `instructions` (with `complete_when`, `optional`); `collect` (with `utterance`, `description`, `ask_before_filling`, `dtmf`); `execute_tool` (with `parameters`); `action`, `utter`, `set_memory`, `call`, `link` or `noop`. All but `link` may have `next`. It cannot `collect` a field of the project. Rasa: `skill.step.invalid`, `skill.step.outdated_force_collection`, `skill.step.outdated_collect_tool`, `mantle.validation.memory.collect_on_project`, `mantle.validation.execute_step.invalid_session_parameter`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance
    optional: true
:::
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance
:::
"#

    INVALID_NEXT "rasa-skill/invalid-next" Error Runtime
    "`next` names no step of the block, or its branches have no `else`."
    "Rasa: `mantle.validation.flow.unresolved_next`, `mantle.validation.flow.next_missing_else`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance
    next: end
:::
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance
    next: END
:::
"#

    UNKNOWN_ACTION "rasa-skill/unknown-action" Error Runtime
    "A step names an action that Rasa does not have."
    "Rasa: `mantle.validation.action.unknown`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: fetch
    action: get_balance
:::
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: fetch
    execute_tool: get_balance
:::
"#

    SELF_CALL "rasa-skill/self-call" Error Runtime
    "A step calls or links to its own skill."
    "Rasa: `mantle.validation.skill.self_skill_not_callable`."
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: again
    call: check_balance
:::
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
:::ordered_block id=main
steps:
  - id: again
    call: pay_bill
:::
"#

    UNKNOWN_SKILL "rasa-skill/unknown-skill" Error Runtime
    "`@skill.`, `call`, `link`, `resolve_with` or `writable_by` names no skill of the project."
    "Rasa: `skill.referenced.invalid_target`, `mantle.validation.flow.unresolved_call`, `mantle.validation.flow.unresolved_link`, `mantle.validation.precondition.unknown_resolver`, `mantle.validation.memory.writable_by_lists_unknown_skill`."
    bad: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Offer @skill.pay_bill.
"#
    good: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Offer @skill.pay_bill.

==> skills/pay_bill/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.
"#

    HIDDEN_SKILL "rasa-skill/hidden-skill" Error Runtime
    "`@skill.` names a hidden skill."
    "Rasa: `skill.prose.hidden_skill_reference`."
    bad: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Offer @skill.pay_bill.

==> skills/pay_bill/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
hidden: true
---
Look up the balance.
"#
    good: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Offer @skill.pay_bill.

==> skills/pay_bill/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.
"#

    BARE_SKILL "rasa-skill/bare-skill" Warning Runtime
    "Prose has the id of another skill without `@skill.`."
    "If the model starts that skill, it interrupts this one instead of handing over. Rasa: `skill.prose.bare_skill_mention`."
    bad: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Call @tool.get_balance, and offer pay_bill.

==> skills/pay_bill/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.
"#
    good: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Call @tool.get_balance, and offer @skill.pay_bill.

==> skills/pay_bill/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.
"#

    UNKNOWN_RESPONSE "rasa-skill/unknown-response" Error Runtime
    "A response is in no responses.yml, or has no text."
    "Names are shared by the whole project, and Rasa's own count too. Rasa: `mantle.validation.verbatim_trigger.unknown_response`, `mantle.validation.tool_constraint.unknown_on_success_or_failure`, `mantle.validation.tool_constraint.unknown_requires_confirmation_response`, `mantle.validation.response.missing`, `mantle.validation.response.empty_body`."
    bad: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
utter:
  - utter_notice:
      on: activate
---
Look up the balance.

==> responses.yml <==
responses:
  utter_notise:
    - text: This call is recorded.
"#
    good: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
utter:
  - utter_notice:
      on: activate
---
Look up the balance.

==> responses.yml <==
responses:
  utter_notice:
    - text: This call is recorded.
"#

    UNKNOWN_MEMORY "rasa-skill/unknown-memory" Error Runtime
    "A memory field is not declared, or is private to another skill."
    "Rasa looks at the names in `if:`, `@memory.`, parameters, `collect`, `set_memory` and the conditions and buttons of responses. Elsewhere a wrong name goes unnoticed, and this only warns. Rasa: `mantle.validation.prose.unknown_memory_key`, `mantle.validation.prose.unknown_memory_reference`, `mantle.validation.execute_step.unknown_memory_key`, `mantle.validation.memory.undeclared_entry`, `mantle.validation.response.unknown_memory_key`."
    bad: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
if: session.project.username
Greet them by name.

==> memory.yml <==
user_name:
  type: text
"#
    good: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
if: session.project.user_name
Greet them by name.

==> memory.yml <==
user_name:
  type: text
"#

    UNKNOWN_SERVER "rasa-skill/unknown-server" Error Runtime
    "An MCP import names a server that integrations.yml does not have."
    "Rasa: `skill.import_tools.invalid_shared_tool`."
    bad: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
import_tools:
  - mcp/crm:find_user
---
Look up the balance.

==> agent.yml <==
agent:
  persona: A bank teller.
orchestrator:
  model_group: main

==> integrations.yml <==
model_groups:
  - id: main
    models:
      - provider: openai
        model: gpt-5
mcp_servers:
  - name: bank
    url: https://example.com/mcp
"#
    good: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
import_tools:
  - mcp/bank:get_balance
---
Look up the balance.

==> agent.yml <==
agent:
  persona: A bank teller.
orchestrator:
  model_group: main

==> integrations.yml <==
model_groups:
  - id: main
    models:
      - provider: openai
        model: gpt-5
mcp_servers:
  - name: bank
    url: https://example.com/mcp
"#

    INVALID_PRECONDITION "rasa-skill/invalid-precondition" Error Runtime
    "A precondition is not bound in agent.yml, or its resolver has a precondition."
    "Rasa does not follow a binding that no skill uses, so there this only warns. Rasa: `mantle.validation.precondition.missing_binding`, `mantle.validation.precondition.self_resolve`, `mantle.validation.precondition.nested_resolver`, `mantle.validation.precondition.cycle`."
    bad: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
precondition: signed_in
---
Look up the balance.

==> integrations.yml <==
model_groups:
  - id: main
    models:
      - provider: openai
        model: gpt-5

==> agent.yml <==
agent:
  persona: A bank teller.
orchestrator:
  model_group: main
  preconditions: {}
"#
    good: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
precondition: signed_in
---
Look up the balance.

==> integrations.yml <==
model_groups:
  - id: main
    models:
      - provider: openai
        model: gpt-5

==> agent.yml <==
agent:
  persona: A bank teller.
orchestrator:
  model_group: main
  preconditions:
    signed_in:
      satisfied_when: session.project.user_name
      resolve_with: pay_bill

==> memory.yml <==
user_name:
  type: text

==> skills/pay_bill/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.
"#

    UNKNOWN_TOOL "rasa-skill/unknown-tool" Error Runtime
    "A skill names a tool that it cannot have."
    "Python is not read, so this is found only in a whole project, where no file that the skill loads could define the tool. From 3.22, only a step without parameters can run `record_handoff`. Rasa: `mantle.validation.tools.unresolved_tool`, `skill.import_tools.invalid_shared_tool`, `mantle.validation.execute_step.unexpected_parameters`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Call @tool.pay_bill.

==> agent.yml <==
agent:
  persona: A bank teller.
orchestrator:
  model_group: main

==> integrations.yml <==
model_groups:
  - id: main
    models:
      - provider: openai
        model: gpt-5
"#
    good: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Call @tool.pay_bill.

==> skills/pay/tools.py <==
from lib.bills import pay_bill

==> agent.yml <==
agent:
  persona: A bank teller.
orchestrator:
  model_group: main

==> integrations.yml <==
model_groups:
  - id: main
    models:
      - provider: openai
        model: gpt-5
"#

    INVALID_TARGET "rasa-skill/invalid-target" Error Runtime
    "`call` or `link` names a block of another skill, or one of its own skill beside prose."
    "Rasa: `skill.markdown.invalid_step_target`, `mantle.validation.skill.failed_to_load`, `mantle.validation.flow.internal_not_callable`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
:::ordered_block id=main
steps:
  - id: end
    call: default_completed__main
:::
"#
    good: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
:::ordered_block id=main
steps:
  - id: end
    call: default_completed
:::
"#

    INVALID_OVERRIDE "rasa-skill/invalid-override" Error Runtime
    "A skill replaces one of Rasa's, and breaks what Rasa expects of that."
    "The handler of unsupported requests stays engine-managed and declares `request_type`. The skill for a silence timeout has no block `hangup`. Rasa: `mantle.validation.unsupported_request_handler.not_engine_managed`, `mantle.validation.unsupported_request_handler.missing_request_type`, `mantle.validation.skill.silence_timeout_hangup_block`."
    bad: r#"==> skills/builtin_unsupported_request_handler/skill.md <==
---
name: Pay
description: Pays a bill.
routing:
  engine_managed: false
---
Decline.
"#
    good: r#"==> skills/builtin_unsupported_request_handler/skill.md <==
---
name: Pay
description: Pays a bill.
routing:
  engine_managed: true
---
Decline.
"#

    MISSING_SKILL_FILE "rasa-skill/missing-skill-file" Error Runtime
    "A folder under `skills/` has no skill.md."
    "Rasa fails to load the project, unless the name of the folder starts with `_`. Rasa: `mantle.validation.skill.failed_to_load`."
    bad: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.

==> agent.yml <==
agent:
  persona: A bank teller.
orchestrator:
  model_group: main

==> integrations.yml <==
model_groups:
  - id: main
    models:
      - provider: openai
        model: gpt-5

==> skills/pay_bill/notes.md <==
To do.
"#
    good: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.

==> agent.yml <==
agent:
  persona: A bank teller.
orchestrator:
  model_group: main

==> integrations.yml <==
model_groups:
  - id: main
    models:
      - provider: openai
        model: gpt-5

==> skills/_pay_bill/notes.md <==
To do.
"#

    CHECK_SKIPPED "rasa-skill/check-skipped" Info Style
    "Names went unchecked, since the file that would declare them is not there."
    "It is said once for each such file of a folder that Rasa would not take for a whole project, and also for a broken one that is not itself being checked."
    bad: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
utter:
  - utter_notice:
      on: activate
---
Look up the balance.
"#
    good: r#"==> skills/check_balance/skill.md <==
---
name: Check balance
description: Tells the balance of an account.
utter:
  - utter_notice:
      on: activate
---
Look up the balance.

==> responses.yml <==
responses:
  utter_notice:
    - text: This call is recorded.
"#
}
