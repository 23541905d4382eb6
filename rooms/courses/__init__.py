"""A course as a class takes it: setting it, evidence from answers, practice and completion."""
