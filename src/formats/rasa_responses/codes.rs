crate::base::diagnostics::rules! {
    INVALID_VARIANT "rasa-responses/invalid-variant" Error Format
    "A response, one of its variants or a button has the wrong shape or an unknown key."
    "A response is a list of variants, and a variant is text or has `text`, `condition`, `buttons` and `metadata`. Rasa checks those that no skill uses too. Rasa: `mantle.validation.response.invalid_variant_shape`, `mantle.validation.response.invalid_variant_key`, `responses.registry.invalid_variant`."
    bad: r#"responses:
  utter_ask:
    - text: Pay now?
      buttons:
        - title: Yes
"#
    good: r#"responses:
  utter_ask:
    - text: Pay now?
      buttons:
        - title: "Yes"
"#

    EMPTY_TEXT "rasa-responses/empty-text" Error Runtime
    "A variant has no text."
    "Rasa: `mantle.validation.response.empty_body`."
    bad: r#"responses:
  utter_ask:
    - buttons:
        - title: Pay
"#
    good: r#"responses:
  utter_ask:
    - text: Pay now?
      buttons:
        - title: Pay
"#

    DEFAULT_VARIANT "rasa-responses/default-variant" Error Runtime
    "A response with conditions has no variant without one, or several."
    "Rasa: `mantle.validation.response.default_required`, `mantle.validation.response.multiple_defaults`."
    bad: r#"responses:
  utter_ask:
    - text: Pay again?
      condition: session.project.paid
"#
    good: r#"responses:
  utter_ask:
    - text: Pay again?
      condition: session.project.paid
    - text: Pay now?
"#

    INVALID_PAYLOAD "rasa-responses/invalid-payload" Error Runtime
    "A `set:` payload is malformed, or has a value that its field does not take."
    "Rasa: `mantle.validation.response.invalid_button_payload`, `mantle.validation.response.invalid_set_memory_value`."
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

==> skills/pay/responses.yml <==
responses:
  utter_ask:
    - text: How much?
      buttons:
        - title: Ten
          payload: set:session.pay.amount=ten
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

==> skills/pay/responses.yml <==
responses:
  utter_ask:
    - text: How much?
      buttons:
        - title: Ten
          payload: set:session.pay.amount=10
"#

    INVALID_SOURCE "rasa-responses/invalid-source" Error Runtime
    "The `source` of buttons is no Python tool that its skill can run without asking."
    "Rasa: `mantle.validation.response.unknown_button_source_tool`, `mantle.validation.response.mcp_button_source_tool`, `mantle.validation.response.confirming_button_source_tool`, `mantle.validation.response.unbound_button_source`."
    bad: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

==> responses.yml <==
responses:
  utter_ask:
    - text: Which bill?
      buttons:
        source: list_bills

==> skills/pay/memory.yml <==
schema:
  public:
    amount:
      type: float
"#
    good: r#"==> skills/pay/skill.md <==
---
name: Pay
description: Pays a bill.
---
Pay the bill.

==> skills/pay/responses.yml <==
responses:
  utter_ask:
    - text: Which bill?
      buttons:
        source: list_bills
"#
}
