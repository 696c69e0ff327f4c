version: "3.1"

intents:
  - tentang_bot
  - loket  # sent by Loket's buttons

entities:
  - entry

slots:
  loket_outcome:
    type: categorical
    values: [answer, choices, article, smalltalk, unknown]
    influence_conversation: false
    mappings:
      - type: custom
  loket_confidence:
    type: float
    influence_conversation: false
    mappings:
      - type: custom
  loket_entry:
    type: text
    influence_conversation: false
    mappings:
      - type: custom

responses:
  utter_tentang_bot:
    - text: Saya bot layanan kampus. Silakan tulis pertanyaan Anda.

actions:
  - action_ask_loket
