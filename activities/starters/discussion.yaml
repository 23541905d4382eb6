title: Should homework be optional?
sections:
  - section_id: discussion
    title: Discussion
    steps:
      - step_id: opinion
        title: Take a side
        question: Should homework be optional? Say what you think, and give a reason.
        tokens_for_ai: |
          - agrees: thinks that it should be optional, and gives a reason.
          - disagrees: thinks that it should be required, and gives a reason.
          - limited_effort: takes no side, or gives no reason.
        buckets: [agrees, disagrees, limited_effort]
        transitions:
          agrees:
            content_blocks:
              - Someone might object that those who most need practice would be the first to skip it.
          disagrees:
            content_blocks:
              - Someone might object that not everyone has the time, or a quiet place, to work at home.
          limited_effort:
            content_blocks:
              - Pick a side for now, and add a "because".
      - step_id: reply
        title: Meet the other side
        question: How would you answer them? You may change your mind.
        tokens_for_ai: |
          - thoughtful: responds to the objection, on either side.
          - limited_effort: gives no reasoning.
        buckets: [thoughtful, limited_effort]
        transitions:
          thoughtful:
            ai_feedback:
              tokens_for_ai: In two sentences, name the strongest part of their reasoning. Do not take a side.
          limited_effort:
            content_blocks:
              - Say a little more. What is right or wrong about the objection?
      - step_id: finish
        title: Finish
        content_blocks:
          - Thank you. Bring your best reason to the class discussion.
