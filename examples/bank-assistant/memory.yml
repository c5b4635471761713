customer_name:
  type: text
