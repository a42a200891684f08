- id: litscope-audit
  name: litscope audit
  description: Find the checks in lit tests that check nothing.
  entry: litscope audit
  language: golang
  types: [text]
  exclude: (^|/)(README|lit\.)[^/]*$|\.(md|rst|html|cfg|expected|patch|diff)$ # their RUN lines are only quoted
  require_serial: true
