"""Where each student stands in an assignment, for their own page, the teacher's and the reports."""
