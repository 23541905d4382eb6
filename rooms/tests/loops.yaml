title: Loops
sections:
  - section_id: loops
    title: Loops
    steps:
      - step_id: look
        title: Look
        content_blocks:
          - |
            Run this to draw the squares.

            ```py
            import matplotlib.pyplot as plt

            plt.plot([n * n for n in range(9)])
            plt.show()
            print("drawn")
            ```
          - |
            ```
            while True:
                pass
            ```
        question: Which of these never ends?
        buckets: [correct, incorrect]
        transitions:
          correct: {}
          incorrect: {}
