title: Noughts and crosses
sections:
  - section_id: game
    title: The game
    steps:
      - step_id: move
        title: Your move
        question: Pick a square, from 0 to 8.
        buckets: [move]
        match: {move: [{pattern: '[0-8]'}]}
        tokens_for_ai: "- move: any answer."
        max_attempts_per_step: unlimited
        processing_script: |
          import base64
          import io

          import matplotlib
          matplotlib.use("Agg")
          import matplotlib.pyplot as plt
          import numpy as np

          # The test writes out the best reply to each position, which brings this script to full size.
          BOOK = {}
          LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
          board = list(metadata.get("board", "." * 9))


          def has_won(mark):
              return any(all(board[square] == mark for square in line) for line in LINES)


          if board[int(user_input)] == ".":
              board[int(user_input)] = "X"
              if "." in board:
                  board[BOOK["".join(board)]["reply"]] = "O"

          figure, axes = plt.subplots(figsize=(4, 4))
          axes.imshow(np.array([".XO".index(mark) for mark in board]).reshape(3, 3), cmap="Pastel1", vmax=8)
          for square, mark in enumerate(board):
              axes.text(square % 3, square // 3, square if mark == "." else mark, size=30, ha="center", va="center")
          png = io.BytesIO()
          plt.savefig(png, format="png")

          script_result = {
              "metadata": {"board": "".join(board)},
              "plot_image": base64.b64encode(png.getvalue()).decode(),
              "set_background": True,
              "next_section_and_step": "game:lost" if has_won("O") else "game:move" if "." in board else "end",
          }
        transitions:
          move: {run_processing_script: true}
      - {step_id: lost, title: Lost, content_blocks: [Three noughts in a row.]}
