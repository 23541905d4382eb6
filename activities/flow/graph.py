"""What is to be drawn. Every text is plain, and already in the reader's language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Node:
    key: str
    title: str
    group: str | None = None
    caption: str = ""  # a few words above the title
    marks: tuple[str, ...] = ()  # become CSS classes
    href: str = ""
    count: int | None = None


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    labels: tuple[str, ...] = ()
    dashed: bool = False
    count: int | None = None


@dataclass(frozen=True)
class Graph:
    """Nodes are in reading order, with each group's together. An edge to an earlier node is a way back."""

    nodes: list[Node]
    edges: list[Edge]
    groups: dict[str, str]  # titles, by key
