title: The path home
sections:
  - section_id: story
    title: Story
    steps:
      - step_id: fork
        title: The fork in the path
        content_blocks:
          - Fog is rolling in. One path follows the river down, and the other climbs to a hut.
        question: Which way do you go, and why?
        tokens_for_ai: |
          - river: follows the river, or goes down.
          - hut: climbs to the hut, or looks for shelter.
          - off_topic: picks neither.
        buckets: [river, hut, off_topic]
        transitions:
          river:
            next_section_and_step: story:river
          hut:
            next_section_and_step: story:hut
          off_topic:
            content_blocks:
              - The fog thickens. You must choose the river or the hut.
      - step_id: river
        title: By the river
        content_blocks:
          - You keep the sound of the water on your left until a bridge looms out of the fog.
        next_section_and_step: story:home
      - step_id: hut
        title: In the hut
        content_blocks:
          - You wait in the dry until the wind clears the hill, and the way down is plain to see.
        next_section_and_step: story:home
      - step_id: home
        title: Home
        content_blocks:
          - The lights of the village appear. You are home.
