"""A choice of rows for a figure that has no room for them all."""

import numpy as np

from reportgen.arrays import Ints
from reportgen.claims.cloud import Cloud


def along_the_first(cloud: Cloud, most: int) -> Ints:
    """Points in the order of the first component, evenly spread from one of its ends to the other."""
    order = np.argsort(cloud.scores[:, 0], kind="stable")
    return np.take(order, np.linspace(0, len(order) - 1, min(len(order), most)).round().astype(np.int64))
