version: "3.1"

nlu:
  - intent: tentang_bot
    examples: |
      - kamu siapa
      - apakah kamu bot
