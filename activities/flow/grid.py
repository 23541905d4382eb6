"""Which row and column each node stands in. A chain runs along a row, and alternatives share rows of their own."""

from collections import defaultdict
from itertools import groupby

from activities.flow.graph import Graph, Node


def arrange(graph: Graph, columns: int) -> list[list[Node]]:
    order = {node.key: index for index, node in enumerate(graph.nodes)}
    sources = defaultdict(list)
    for edge in graph.edges:
        if order[edge.source] < order[edge.target]:
            sources[edge.target].append(edge.source)
    rows: list[list[Node]] = []
    after_lone = False
    for group, grouped in groupby(graph.nodes, lambda node: node.group):
        members = list(grouped)
        # Groups of one node stand side by side when they are alternatives, as in a branching story.
        lone = len(members) == 1 and group is not None
        has_room = lone and after_lone and len(rows[-1]) < columns
        after_lone = lone
        if has_room and not any(node.key in sources[members[0].key] for node in rows[-1]):
            rows[-1] += members
            continue
        depths: dict[str, int] = {}
        layers = defaultdict(list)
        depth = 0
        for node in members:
            # A node that nothing here leads to stays beside the one before it.
            depth = max((depths[key] + 1 for key in sources[node.key] if key in depths), default=depth)
            depths[node.key] = depth
            layers[depth].append(node)
        in_chain = False
        for _, layer in sorted(layers.items()):
            if len(layer) == 1 and in_chain and len(rows[-1]) < columns:
                rows[-1] += layer
            else:
                rows += [layer[start : start + columns] for start in range(0, len(layer), columns)]
            in_chain = len(layer) == 1
    return rows
