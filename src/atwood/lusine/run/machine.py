"""What a back end offers to whatever steps a program."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from atwood.lusine.ir import Memory

Words = NDArray[np.int32]


class Machine(Protocol):
    def clear(self) -> None:
        """Set all memory to zero."""

    def read(self, memory: Memory, address: int, count: int) -> Words: ...

    def write(self, address: int, words: Words) -> None:
        """To the state."""

    def run(self) -> None:
        """Run the routine for a moment: it may pause before its steps are done."""
