title: Untitled activity
sections:
  - section_id: main
    title: First section
    steps:
      - step_id: first_question
        title: First question
        question: Write your question here.
        tokens_for_ai: Say here what a correct answer must include. Anything else is incorrect.
        buckets: [correct, incorrect]
        transitions:
          correct:
            content_blocks:
              - That's right.
          incorrect:
            content_blocks:
              - Not quite.
