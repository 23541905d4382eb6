"""A matplotlib back end whose `show` saves each figure. It is copied into the sandbox; the site never imports it."""

from itertools import count
from pathlib import Path

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

_numbers = count(1)


class FigureManager(FigureManagerBase):
    def show(self) -> None:
        self.canvas.figure.savefig(Path(__file__).with_name(f"figure-{next(_numbers)}.png"))

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        from matplotlib import pyplot

        for number in pyplot.get_fignums():
            pyplot.figure(number).show()
        pyplot.close("all")  # as closing the windows would, so that the next plot starts afresh


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager
