"""A program on a GPU, through wgpu. web/src/live/gpu.ts does the same in a browser."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import cycle, islice
from typing import Any

import numpy as np

from atwood.base.errors import InputError, SimulationError
from atwood.base.interrupts import uninterrupted
from atwood.base.optional import need
from atwood.lusine.back.schedule import schedule
from atwood.lusine.back.wgsl import write_wgsl
from atwood.lusine.ir import Memory
from atwood.lusine.model import HEADER, STEPS, WAITING, Model
from atwood.lusine.run.machine import Words


@cache
def _device() -> Any:
    need("wgpu", "the gpu back end", version="0.33.*")
    import wgpu

    if "XDG_RUNTIME_DIR" not in os.environ:  # there is no desktop, and Mesa would print errors as it looked for one
        os.environ.setdefault("NODEVICE_SELECT", "1")
    try:
        return wgpu.gpu.request_adapter_sync(power_preference="high-performance").request_device_sync()
    except (RuntimeError, wgpu.GPUError):
        raise InputError(
            "no GPU was found; use the cpu back end, or install a driver (Debian's mesa-vulkan-drivers needs no GPU)"
        ) from None


@contextmanager
def _while_it_lasts() -> Iterator[None]:
    """A GPU can be lost at any call: its driver is reset, it is unplugged, or it takes too long over a step."""
    import wgpu

    try:
        with uninterrupted():  # Ctrl-C would be lost in one of the library's finalisers
            yield
    except (RuntimeError, wgpu.GPUError) as error:
        _device.cache_clear()  # the next program asks for a new one
        raise SimulationError(
            "the GPU was lost, and the program's state with it; start the program again, or use the cpu back end"
        ) from error


class Gpu:
    def __init__(self, model: Model) -> None:
        self._device = device = _device()
        self._routine = routine = schedule(model, parallel=True)
        import wgpu

        try:
            usage = "STORAGE|INDIRECT|COPY_SRC|COPY_DST"
            self._buffers = {
                memory: device.create_buffer(size=4 * max(1, routine.words[memory]), usage=usage)
                for memory in (Memory.STATE, Memory.CELLS, Memory.LAUNCH)
            }
            module = device.create_shader_module(code=write_wgsl(routine))
            self._control = self._stage(module, "control", 3)
            self._sweeps = [self._stage(module, f"sweep{number}", 2) for number in range(len(routine.sweeps))]
        except wgpu.GPUError as error:
            _device.cache_clear()  # it may have been lost since the last program
            raise SimulationError("this GPU's driver cannot run the program; use the cpu back end") from error

    def _stage(self, module: Any, entry: str, bindings: int) -> tuple[Any, Any]:
        """A sweep does not bind the buffer that launches it."""
        device, buffers = self._device, list(enumerate(self._buffers.values()))[:bindings]
        layout = device.create_bind_group_layout(
            entries=[{"binding": k, "visibility": "COMPUTE", "buffer": {"type": "storage"}} for k, _ in buffers]
        )
        pipeline = device.create_compute_pipeline(
            layout=device.create_pipeline_layout(bind_group_layouts=[layout]),
            compute={"module": module, "entry_point": entry},
        )
        entries = [{"binding": k, "resource": {"buffer": buffer}} for k, buffer in buffers]
        return pipeline, device.create_bind_group(layout=layout, entries=entries)

    @_while_it_lasts()
    def clear(self) -> None:
        encoder = self._device.create_command_encoder()
        for buffer in self._buffers.values():
            encoder.clear_buffer(buffer)
        self._device.queue.submit([encoder.finish()])

    @_while_it_lasts()
    def read(self, memory: Memory, address: int, count: int) -> Words:
        return np.frombuffer(
            self._device.queue.read_buffer(self._buffers[memory], 4 * address, 4 * count), np.int32
        ).copy()

    @_while_it_lasts()
    def write(self, address: int, words: Words) -> None:
        self._device.queue.write_buffer(self._buffers[Memory.STATE], 4 * address, words)

    @_while_it_lasts()
    def run(self) -> None:
        routine, header = self._routine, self.read(Memory.STATE, 0, HEADER).tolist()
        likely = islice(cycle(routine.plan), min(header[STEPS] * len(routine.plan), routine.most_dispatches))
        encoder = self._device.create_command_encoder()
        commands = encoder.begin_compute_pass()

        def use(pipeline: Any, group: Any) -> None:
            commands.set_pipeline(pipeline)
            commands.set_bind_group(0, group)

        for sweep in [header[WAITING] - 1, *likely]:  # first the one that it stands at, if any
            if sweep >= 0:
                use(*self._sweeps[sweep])
                commands.dispatch_workgroups_indirect(self._buffers[Memory.LAUNCH], 12 * sweep)
            use(*self._control)
            commands.dispatch_workgroups(1)
        commands.end()
        self._device.queue.submit([encoder.finish()])
