model_groups:
  - id: main
    models:
      - provider: openai
        model: gpt-5
        api_key: ${OPENAI_API_KEY}

mcp_servers:
  - name: bank
    url: https://example.com/mcp
