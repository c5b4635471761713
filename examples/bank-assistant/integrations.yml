mcp_servers:
  - name: bank
    url: https://example.com/mcp
