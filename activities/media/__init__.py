"""The files that teachers upload: what is accepted, how a block refers to one, and how it is sent."""
