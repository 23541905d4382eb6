"""Playing the draft beside the editor. Nothing here is stored, so nothing here can reach a report."""
