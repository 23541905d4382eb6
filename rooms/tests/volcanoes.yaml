title: Volcanoes
tokens_for_ai_rubric: Look for the word magma.
sections:
  - section_id: inside
    title: Inside a volcano
    steps:
      - step_id: rock
        title: Molten rock
        content_blocks: ["Rock melts at about $10^3$ degrees.", "```python\nprint('hot')\n```"]
        question: What is molten rock called underground?
        tokens_for_ai: SECRET KEY. Magma is correct.
        buckets: [correct, incorrect, set_language]
        transitions:
          correct:
            metadata_add: {secret_note: SECRET VALUE}
            ai_feedback: {tokens_for_ai: Praise them.}
          incorrect: {content_blocks: ["That is its name above ground."]}
          set_language: {counts_as_attempt: false}
      - step_id: gas
        title: Gas
        question: Which gas do volcanoes give off most?
        tokens_for_ai: Steam is correct.
        choices: {Steam: correct, Neon: incorrect}
        buckets: [correct, incorrect]
        transitions:
          correct: {content_blocks: ["Well done, {{username}}."]}
          incorrect: {}
