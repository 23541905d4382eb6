"""Everything round the editor: starting, bringing in, finding and sharing activities."""
