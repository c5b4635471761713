responses:
  utter_call_recorded:
    - text: This call is recorded.
  utter_confirm_statement:
    - text: Shall I send you a statement?
