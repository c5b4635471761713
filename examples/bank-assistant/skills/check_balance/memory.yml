schema:
  public:
    account:
      type: text
      description: The account that the customer asks about.
      llm_settable: true
