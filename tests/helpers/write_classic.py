"""usage: write_classic.py DIR LAYOUT BINARY HEAVY LIGHT BURN [CPU]

Writes an OProfile session in the given layout, such as 0x11-arm32-be. HEAVY, LIGHT and BURN are file
offsets of functions in BINARY. heavy gets 2**32 + 299 samples in two nodes, and light 100.
CPU is the number of a CPU type; the default is the Cortex-A9's.
"""

import os
import pathlib
import struct
import sys

directory, layout, binary = sys.argv[1:4]
heavy, light, burn = (int(offset, 0) for offset in sys.argv[4:7])
version, machine, order = layout.split("-")
version, order = int(version, 16), {"le": "<", "be": ">"}[order]

# After the first 28 bytes: speed, time, cg_to_is_kernel, Cell's fields, two addresses, a spare word.
pad = "" if machine == "i386" else "4x"
time = "I" if version == 0x11 and machine != "lp64" else "Q"
middle = pad if version == 0x13 else "4x" + (pad if time == "I" else "") + "8x"
header = struct.Struct(order + "4s6I" + pad + "d" + time + "I" + middle + "QQ" + ("" if version == 0x13 else "4x" + pad))


def write(path, counts, is_kernel=0):
    cpu = int(sys.argv[7]) if sys.argv[7:] else 60 if version < 0x13 else 48
    data = header.pack(b"DAE\n", version, cpu, 0xFF, 0, 150000, is_kernel, 1200.0, int(os.stat(binary).st_mtime), 0, 0, 0)
    data += struct.pack(order + "II24x", 128, len(counts) + 1) + bytes(16)
    data += b"".join(struct.pack(order + "QII", key, count, 0) for key, count in counts)
    file = pathlib.Path(f"{directory}/samples/current/{{root}}{binary}/{{dep}}/{path}/CPU_CYCLES.150000.0.all.all.all")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data.ljust(header.size + 32 + 20 * 128, b"\0"))


write("{root}" + binary, [(heavy, 2**32 - 1), (light, 100), (heavy, 300)])
write("{root}" + binary + "/{cg}/{root}" + binary, [(burn + 9 << 32 | heavy, 77)])
write("{kern}/no-vmlinux", [(0xC0008000, 5)], is_kernel=1)
write("{anon:[heap]}/42.0x1000.0x2000", [(8, 3)])
abi = f"sizeof_struct_opd_header {header.size}\nlittle_endian {int(order == '<')}\n"
pathlib.Path(directory, "abi").write_text(abi)
