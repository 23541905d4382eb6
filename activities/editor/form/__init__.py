"""The Form view: a draft as fields and buttons, each of which knows how to change the text."""
