# For `bench_rooms translate` where there is no outside data, since no sample lets a learner choose a language.
title: Three riddles
sections:
  - section_id: riddles
    title: Riddles
    steps:
      - step_id: welcome
        title: Welcome
        question: Are you ready? You may ask for another language.
        tokens_for_ai: Any agreement is ready.
        buckets: [ready, set_language]
        transitions:
          ready: {}
          set_language: {counts_as_attempt: false, next_section_and_step: "riddles:welcome"}
      - step_id: square
        title: Riddle 1
        question: Every square is a rectangle. Is every rectangle a square? Say why.
        tokens_for_ai: "The right answer: No, since its sides may differ in length."
        buckets: [correct, incorrect]
        transitions:
          correct: {ai_feedback: {tokens_for_ai: Say what made the reasoning sound.}}
          incorrect: {ai_feedback: {tokens_for_ai: Give a hint.}}
      - step_id: rain
        title: Riddle 2
        question: If it rains, the path is wet. The path is dry. What follows?
        tokens_for_ai: "The right answer: It has not rained."
        buckets: [correct, incorrect]
        transitions:
          correct: {ai_feedback: {tokens_for_ai: Say what made the reasoning sound.}}
          incorrect: {ai_feedback: {tokens_for_ai: Give a hint.}}
      - step_id: tallest
        title: Riddle 3
        question: Ana is taller than Ben, who is taller than Cai. Who is shortest, and how do you know?
        tokens_for_ai: "The right answer: Cai, who is shorter than both."
        buckets: [correct, incorrect]
        transitions:
          correct: {ai_feedback: {tokens_for_ai: Say what made the reasoning sound.}}
          incorrect: {ai_feedback: {tokens_for_ai: Give a hint.}}
