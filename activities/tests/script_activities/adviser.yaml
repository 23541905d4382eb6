title: Matchsticks, with an adviser who cannot be reached
sections:
  - section_id: sticks
    title: Matchsticks
    steps:
      - step_id: take
        title: Take some
        question: There are ten matchsticks. How many do you take?
        buckets: [take]
        match: {take: [{pattern: '[123]'}]}
        tokens_for_ai: "- take: any answer."
        processing_script: |
          import requests

          left = 10 - int(user_input)
          try:
              # The test puts its own listener's port here.
              metadata["reply"] = requests.get("http://127.0.0.1:LISTENER_PORT/", timeout=5).json()
          except Exception as error:
              metadata["trouble"] = type(error).__name__
              metadata["reply"] = left % 4 or 1
        transitions:
          take:
            run_processing_script: true
            content_blocks: ["I take {{metadata.reply}}."]
