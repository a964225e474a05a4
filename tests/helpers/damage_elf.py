"""usage: damage_elf.py IN OUT SEED. Spoils what a profiler reads of a program and the loader does not."""
import os
import random
import struct
import sys

data = bytearray(open(sys.argv[1], "rb").read())
random.seed(sys.argv[3])
(table,) = struct.unpack_from("<Q", data, 0x28)
size, count, names = struct.unpack_from("<HHH", data, 0x3A)
headers = [struct.unpack_from("<IIQQQQ", data, table + i * size) for i in range(count)]
stretches = [(table, count * size), (0x28, 8), (0x3A, 6)]
for name, _, flags, _, start, length in headers:
    if length and (not flags & 2 or data[headers[names][4] + name :].startswith(b".eh_frame")):
        stretches.append((start, length))
for start, length in random.sample(stretches, 3):
    for _ in range(1 + length // 30):
        data[start + random.randrange(length)] = random.choice([0, 0x7F, 0xFF, random.randrange(256)])
open(sys.argv[2], "wb").write(data)
os.chmod(sys.argv[2], 0o755)
