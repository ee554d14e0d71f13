"""The baseline in cocotb, on Verilator. It prints how many steps it checks in a processor second, without start-up.

usage: python ram_cocotb.py DESIGN FILE, with the file as for ram_loop.cpp
"""

import os
import sys
import time
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.handle import HierarchyObject
from cocotb.triggers import FallingEdge
from cocotb_tools.runner import get_runner


@cocotb.test()
async def replay(dut: HierarchyObject) -> None:
    """Apply each row, and compare `q` with the model of ram.hpp."""
    lines = Path(os.environ["RAM_VECTORS"]).read_text().splitlines()
    ports = [dut[name] for name in lines[0].split(",")]
    rows = [[int(cell) for cell in line.split(",")] for line in lines[1:]]
    Clock(dut.clk, 2, "step").start()
    edge, output = FallingEdge(dut.clk), dut.q
    cells: dict[int, int] = {}
    q = 0
    start = time.process_time()
    for row in rows:
        await edge
        assert output.value == q
        for port, level in zip(ports, row, strict=True):
            port.value = level
        rst, read, write, erase, addr, value, default = row
        q = 0 if rst else cells.get(addr, default) if read else default
        if rst or erase:
            cells.clear()
        if write and not rst:
            cells[addr] = value
    Path(os.environ["RAM_RATE"]).write_text(f"{len(rows) / (time.process_time() - start):.0f}")


def main(design: str, vectors: str) -> None:
    """Build in the current folder, and run the test."""
    rate = Path("cocotb_rate").absolute()
    runner = get_runner("verilator")
    runner.build(sources=[design], hdl_toplevel="ram", build_args=["-O3"], log_file="cocotb_build.log")
    runner.test(
        hdl_toplevel="ram",
        test_module=Path(__file__).stem,
        extra_env={"RAM_VECTORS": str(Path(vectors).absolute()), "RAM_RATE": str(rate)},
        log_file="cocotb_test.log",
    )
    print(rate.read_text())


if __name__ == "__main__":
    main(*sys.argv[1:])
