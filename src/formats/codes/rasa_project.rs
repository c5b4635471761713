crate::base::diagnostics::rules! {
    LAYOUT "rasa-project/layout" Error Runtime
    "A project lacks agent.yml, integrations.yml or a skill, or has a domain.yml."
    "Two of the three make a folder a project, and Rasa then demands the third. Rasa: `config.project_structure.missing_agent_yml`, `config.project_structure.missing_skills`, `config.project_structure.mixed_layout`, `mantle.validation.config.missing_agent_yml`, `mantle.validation.config.missing_integrations`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

==> agent.yml <==
agent:
  persona: A bank teller.
orchestrator:
  model_group: main
"#
    good: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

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

    INVALID_AGENT "rasa-project/invalid-agent" Error Format
    "agent.yml lacks a key that Rasa needs, or has a value that it refuses."
    "Rasa ignores unknown keys at the top, in `agent` and in `prompts`, and refuses them elsewhere. Rasa: `mantle.validation.config.invalid_agent_section`, `mantle.validation.config.missing_agent_section`, `mantle.validation.config.invalid_agent_yml`, `mantle.validation.config.invalid_agent_privacy`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

==> agent.yml <==
agent:
  language: en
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

    INVALID_INTEGRATIONS "rasa-project/invalid-integrations" Error Format
    "integrations.yml has a section, an entry or a repeated id that Rasa refuses."
    "Channels are not checked, nor are the optional settings of a provider. Rasa: `mantle.validation.config.unexpected_llm`, `mantle.validation.config.unknown_integration_key`, `mantle.validation.config.unsupported_integration_key`, `mantle.validation.config.invalid_model_group`, `mantle.validation.config.duplicate_model_group_id`, `mantle.validation.config.invalid_mcp_server`, `mantle.validation.config.duplicate_mcp_server_name`, `mantle.validation.config.invalid_knowledge_store`, `mantle.validation.config.duplicate_knowledge_store_id`, `mantle.validation.config.invalid_tracing`, `mantle.validation.config.invalid_metrics`, `mantle.validation.config.invalid_event_broker`, `mantle.validation.config.invalid_timer_store`, `mantle.validation.config.invalid_tracker_store`, `mantle.validation.config.invalid_lock_store`, `mantle.validation.config.invalid_secrets_manager`, `mantle.validation.config.invalid_model_server`, `mantle.validation.config.invalid_recordings`, `mantle.validation.config.invalid_model_group_credentials`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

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
llm:
  model_group: main
"#
    good: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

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

    UNKNOWN_MODEL_GROUP "rasa-project/unknown-model-group" Error Runtime
    "`model_group` or `embeddings` names no model group of integrations.yml."
    "That of `skill_retrieval` only warns until it is `active` and there are more skills than `num_skills`. Rasa: `mantle.validation.config.unknown_model_group`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

==> agent.yml <==
agent:
  persona: A bank teller.
orchestrator:
  model_group: mian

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

    LITERAL_SECRET "rasa-project/literal-secret" Error Runtime
    "A secret in integrations.yml is not a variable."
    "That of a model, an MCP server or Langfuse must be exactly `${NAME}`. That of a store only warns. Rasa: `mantle.validation.config.invalid_model_group_credentials`, `mantle.validation.config.invalid_mcp_server`, `mantle.validation.config.invalid_tracing`, `mantle.validation.config.literal_secret`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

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
        api_key: OPENAI_API_KEY
"#
    good: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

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
        api_key: ${OPENAI_API_KEY}
"#

    DOUBTFUL_SETTING "rasa-project/doubtful-setting" Warning Runtime
    "Rasa trains with a setting, and warns of it."
    "The language is no BCP 47 tag, a group has several models and no `router`, or the type of a service is a variable. Rasa: `mantle.validation.config.invalid_agent_language`, `mantle.validation.config.unused_model_group_models`, `mantle.validation.config.type_env_placeholder`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

==> agent.yml <==
agent:
  persona: A bank teller.
  language: English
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

==> agent.yml <==
agent:
  persona: A bank teller.
  language: en
orchestrator:
  model_group: main

==> integrations.yml <==
model_groups:
  - id: main
    models:
      - provider: openai
        model: gpt-5
"#
}
