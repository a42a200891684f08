- id: litscope-audit
  name: litscope audit
  description: Find the checks in lit tests that check nothing.
  entry: litscope audit
  language: golang
  types: [text]
  require_serial: true
