agent:
  persona: A calm and brief bank teller.

orchestrator:
  model_group: main
  preconditions:
    signed_in:
      satisfied_when: session.project.customer_name != None
      resolve_with: sign_in
