recipe: default.v1
assistant_id: loket
language: id

# Keywords only. A classifier trained on a few intents would claim students' questions for them.
pipeline:
  - name: KeywordIntentClassifier
    case_sensitive: false
  - name: FallbackClassifier
    threshold: 0.9

policies:
  - name: RulePolicy
    core_fallback_action_name: action_ask_loket
