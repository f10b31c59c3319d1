"""A prepared table as the engine sees it."""

from collections.abc import Callable
from dataclasses import dataclass

from reportgen.arrays import Floats
from reportgen.pca.blocks import Block, Summary
from reportgen.pca.impute import Imputer
from reportgen.reading.table import Chunk, Table


@dataclass(frozen=True)
class TableBlocks:
    """Each chunk becomes a block by `encode`, with its gaps filled if there is a `filler`."""

    table: Table
    encode: Callable[[Chunk], Floats]
    weigh: Callable[[Chunk], Floats | None] | None = None
    filler: Imputer | None = None

    def reduce(self, summarise: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]) -> Summary:
        encode, weigh, filler = self.encode, self.weigh, self.filler

        def summarise_chunk(chunk: Chunk) -> Summary:
            values = encode(chunk)
            return summarise(Block(filler.fill(values) if filler else values, weigh(chunk) if weigh else None))

        return self.table.reduce(summarise_chunk, merge, "Fitting")
