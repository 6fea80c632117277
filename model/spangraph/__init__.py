"""Find the same data point across PDFs.

from spangraph import Model

model = Model.load()
first, second = model.embed("q1.pdf"), model.embed("q2.pdf")
pick = model.search("net sales", [first])[0].place
print(model.search(pick, [second])[0].span)
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spangraph.model import Model

__all__ = ["Model"]


def __getattr__(name: str) -> object:
    """`Model` brings torch with it, which the processes that only read or only search should not pay for."""
    if name != "Model":
        raise AttributeError(f"module 'spangraph' has no attribute {name!r}")
    from spangraph.model import Model

    return Model
