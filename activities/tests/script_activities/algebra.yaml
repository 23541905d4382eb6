title: Expand the brackets
sections:
  - section_id: algebra
    title: Algebra
    steps:
      - step_id: expand
        title: Expand
        question: Expand (x + 2)(x + 3).
        buckets: [attempt]
        match: {attempt: [{pattern: '.+'}]}
        tokens_for_ai: "- attempt: any answer."
        pre_script: |
          script_result = {"metadata": {"expression": user_input.replace("^", "**")}}
        processing_script: |
          import sympy

          x = sympy.Symbol("x")
          given = sympy.sympify(metadata["expression"])
          metadata["at_one"] = str(given.subs(x, 1))
          right = sympy.expand(given - (x + 2) * (x + 3)) == 0
          script_result = {"next_section_and_step": "algebra:right" if right else "algebra:expand"}
        transitions:
          attempt:
            run_processing_script: true
            content_blocks: ["When x is 1, yours comes to {{metadata.at_one}}."]
      - {step_id: right, title: Right, content_blocks: [The two agree everywhere.]}
