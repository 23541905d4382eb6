"""The pages and jobs that take a teacher from documents to a published course."""
