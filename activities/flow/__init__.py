"""Pictures of graphs, with no Django. Only `steps` knows about activities."""
