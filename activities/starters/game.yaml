title: Two locked doors
sections:
  - section_id: game
    title: Game
    steps:
      - step_id: hall
        title: Choose a door
        content_blocks:
          - Two doors lead out. The wooden one hides silver. The iron one is harder, and hides gold.
        question: Which door do you try?
        tokens_for_ai: Pick the door that the student names.
        buckets: [wooden_door, iron_door]
        choices:
          The wooden door: wooden_door
          The iron door: iron_door
        transitions:
          wooden_door:
            next_section_and_step: game:wooden_door
          iron_door:
            next_section_and_step: game:iron_door
      - step_id: iron_door
        title: The iron door
        question: The lock shows 1, 4, 9, 16. Which number comes next?
        tokens_for_ai: 25 is correct. Anything else is incorrect.
        buckets: [correct, incorrect]
        match:
          correct: ["25"]
        transitions:
          correct:
            content_blocks:
              - The bolts slide back. You win the gold!
            next_section_and_step: game:finish
          incorrect:
            content_blocks:
              - It stays shut. Try the wooden door instead.
            next_section_and_step: game:wooden_door
      - step_id: wooden_door
        title: The wooden door
        question: The lock shows 3, 6, 9, 12. Which number comes next?
        tokens_for_ai: 15 is correct. Anything else is incorrect.
        buckets: [correct, incorrect]
        match:
          correct: ["15"]
        transitions:
          correct:
            content_blocks:
              - The door creaks open. You win the silver!
          incorrect:
            content_blocks:
              - It stays shut. Look at the gaps between the numbers.
      - step_id: finish
        title: Finish
        content_blocks:
          - The game is over. Play again to try the other door.
