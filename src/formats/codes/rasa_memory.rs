crate::base::diagnostics::rules! {
    INVALID_FIELD "rasa-memory/invalid-field" Error Format
    "Rasa cannot load a field, or the section that holds it."
    "An option has the wrong type, or `anonymization` lacks `pii: true`. In the project's file this stops Rasa with an exception. Rasa: `mantle.validation.skill.failed_to_load`."
    bad: r#"schema:
  public:
    amount:
      type: float
      enum_values: 10, 20
"#
    good: r#"schema:
  public:
    amount:
      type: float
      enum_values: [10, 20]
"#

    UNKNOWN_TYPE "rasa-memory/unknown-type" Info Style
    "The `type` of a field is none that Rasa knows."
    "Rasa takes any word, and then does not convert the values of the field."
    bad: r#"schema:
  public:
    amount:
      type: boolean
"#
    good: r#"schema:
  public:
    amount:
      type: bool
"#

    MISPLACED_OPTION "rasa-memory/misplaced-option" Error Runtime
    "A field of the project is `llm_settable`, or one of a skill has `seed`, `mutable` or `writable_by`."
    "Rasa: `mantle.validation.memory.project_llm_settable`, `mantle.validation.memory.skill_seed`, `mantle.validation.memory.skill_field_mutable_not_allowed`, `mantle.validation.memory.skill_field_writable_by_not_allowed`."
    bad: r#"schema:
  public:
    amount:
      type: float
      seed: true
"#
    good: r#"schema:
  public:
    amount:
      type: float
"#

    MISSING_DESCRIPTION "rasa-memory/missing-description" Error Runtime
    "The model can set a field, and nothing describes it."
    "The description is on the field, or on the last step that collects it. Rasa 3.20 needs none, so with no `rasaVersion` this only warns outside a whole project. Rasa: `mantle.validation.memory.description_required`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

==> skills/pay/memory.yml <==
schema:
  public:
    amount:
      type: float
      llm_settable: true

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
Pay the bill.

==> skills/pay/memory.yml <==
schema:
  public:
    amount:
      type: float
      llm_settable: true
      description: The sum to pay.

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

    UNUSED_DESCRIPTION "rasa-memory/unused-description" Error Runtime
    "A field has a description that the model never sees."
    "Only a field of a skill that is `llm_settable` or collected may have one. If the step that collects it has one too, this warns. Rasa: `mantle.validation.memory.description_not_exposed`, `mantle.validation.memory.collect_description_overrides`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

==> skills/pay/memory.yml <==
schema:
  public:
    amount:
      type: float
      description: The sum to pay.
"#
    good: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

==> skills/pay/memory.yml <==
schema:
  public:
    amount:
      type: float
"#

    NOT_WRITABLE "rasa-memory/not-writable" Error Runtime
    "A step or a button sets a field that its skill may not set."
    "A skill sets its own fields, and those of the project whose `writable_by` is empty or lists it. A button in the project's responses.yml must suit each skill that uses its response. Rasa: `mantle.validation.memory.set_memory_skill_not_in_writable_by`, `mantle.validation.response.not_writable_memory_key`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
:::ordered_block id=main
steps:
  - id: note
    set_memory: {paid: true}
:::

==> memory.yml <==
paid:
  writable_by: [default_completed]
"#
    good: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
:::ordered_block id=main
steps:
  - id: note
    set_memory: {paid: true}
:::

==> memory.yml <==
paid:
  writable_by: [pay]
"#

    SKIPPED_QUESTION "rasa-memory/skipped-question" Warning Runtime
    "A skill that replaces one of Rasa's collects a field with an `initial_value`."
    "The field always has a value, so the step never asks unless it has `ask_before_filling`. Rasa: `mantle.validation.memory.default_skill_collect_initial_value`."
    bad: r#"==> skills/builtin_completed/skill.md <==
---
name: Pay
description: Pays a bill.
---
:::ordered_block id=main
steps:
  - id: ask
    collect: amount
:::

==> skills/builtin_completed/memory.yml <==
schema:
  public:
    amount:
      type: float
      initial_value: 0
"#
    good: r#"==> skills/builtin_completed/skill.md <==
---
name: Pay
description: Pays a bill.
---
:::ordered_block id=main
steps:
  - id: ask
    collect: amount
:::

==> skills/builtin_completed/memory.yml <==
schema:
  public:
    amount:
      type: float
"#
}
