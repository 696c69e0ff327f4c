version: "3.1"

rules:
  - rule: the assistant answers what it knows itself
    steps:
      - intent: tentang_bot
      - action: utter_tentang_bot

  - rule: Loket answers everything else
    steps:
      - intent: nlu_fallback
      - action: action_ask_loket

  - rule: and the taps on its buttons
    steps:
      - intent: loket
      - action: action_ask_loket
