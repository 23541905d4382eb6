"""Learning without a class: a goal, a placement quiz and a drafted path."""
