title: The water cycle
sections:
  - section_id: quiz
    title: Quiz
    steps:
      - step_id: welcome
        title: Welcome
        content_blocks:
          - Here are two questions. Answer in your own words, and try again if you miss.
      - step_id: pick_one
        title: Pick an answer
        question: What is it called when water vapour turns into droplets?
        tokens_for_ai: Condensation is correct. Anything else is incorrect.
        buckets: [correct, incorrect]
        choices:
          Evaporation: incorrect
          Condensation: correct
          Melting: incorrect
        transitions:
          correct:
            content_blocks:
              - Yes. That is how clouds form.
          incorrect:
            content_blocks:
              - Not that one. Think of a cold window on a damp day.
      - step_id: explain
        title: Explain it
        question: A puddle disappears on a sunny day. Where does the water go, and why?
        tokens_for_ai: |
          - correct: says that the water goes into the air or evaporates, and that warmth or the sun causes it.
          - partial_understanding: gives only where it goes, or only why.
          - incorrect: anything else.
        buckets: [correct, partial_understanding, incorrect]
        hints:
          - attempt: 1
            text: What happens to water in a pan on the hob?
        transitions:
          correct:
            content_blocks:
              - Exactly. Warmth turns the water into vapour, which mixes with the air.
          partial_understanding:
            content_blocks:
              - That is half of it. Say both where it goes and why.
          incorrect:
            content_blocks:
              - Not quite.
      - step_id: finish
        title: Finish
        content_blocks:
          - That is the end of the quiz. Thank you for your answers.
