"""usage: make_seeds.py DIR. Writes a few sound inputs for each target, into DIR/TARGET."""
import pathlib
import struct
import sys


def sized(body):
    body += bytes(-len(body) % 4)
    return struct.pack("<I", len(body)) + body


def eh_frame(instructions):
    cie = sized(b"\0\0\0\0\x01zR\0\x01\x78\x10\x01\x1b\x0c\x07\x08\x90\x01")
    return cie + sized(struct.pack("<IiI", len(cie) + 4, -len(cie) - 8, 16) + b"\0" + instructions) + bytes(4)


def record(kind, misc, body):
    return b"\x0b\xff" + struct.pack("<IHH", kind, misc, len(body) + 8) + body


# No runs; an event, an image, a context, a name, a count, a node and a stack.
data = (b"\0\x01E\0d\0\x01\0m\0\x01\x01\0\0\0\0\0" + b"\x01\0/a\0\x01x\0\0\0\0\0" + b"\x01\0\0\0\0\0t\0\x01\0\0\0"
        + b"\x01\x01\x05f\0\x01\0\x02\x03" + b"\x01\0\x01\x02" + b"\x01\0\0\x03")
seeds = {
    "session": [data, b"\x02" + data + b"\x01\0\x01\x03\x01\0\0\0\x01\x01\x01x\x01"],
    "classic": [b"DAE\n" + struct.pack("<I", 0x13) + bytes(64) + struct.pack("<II", 4, 3) + bytes(24 + 80),
                b"{root}/a/{dep}/{anon:x}/1.0x1.0x2/{cg}/{kern}/b/E.1.0.all.2.3"],
    "rings": [record(9, 2, bytes(32) + struct.pack("<4q", 2, -512, 5, 2) + bytes(136) + struct.pack("<4q", 8, 1, 8, 1)),
              record(10, 0x4000, struct.pack("<3q", 1, 1, 1) + bytes(40) + b"/name\0\0\0" + bytes(8)),
              b"\0\0" + struct.pack("<HHI", 1, 0, 64) + bytes(56), b"1000-3000 r-xp 00002000 08:01 77 /a\\012c"],
    "unwind": [eh_frame(b"\x41\x0e\x10\x86\x02\x43\x0d\x06"),
               eh_frame(b"\x0f\x0b\x77\x08\x80\x00\x3f\x1a\x3b\x2a\x33\x24\x22\x10\x06\x02\x77\x10")],
    "jit_map": [b"0x10 0x100 a b\r\n20 8 c\n18 10 d\nhalf"],
    "events": [b"TIMER:1000000:0:1:1,cycles:0x10000", b"default,page-faults:1,r01c2:5000",
               b"event A type=raw config=1 also=b,c : text\nreading r when=IPC<1,x>2\npreset p needs=A|B"],
    "profile_spec": [b"session:a,b\nsession-exclude:a\nimage:*x\ncgroup:/a\nevent:cycles\ncpu:0,1\ntgid:all\nfoo",
                     b"time:2026-01-31T03:10:05+02:00..03:15", b"time:-1h30m..+5s\nslice:3"],
    "settings": [b"CHOSEN_EVENTS_0=TIMER:1:0:1:1\r\nVMLINUX='a\\x20b' # c\nKERNEL_RANGE=1,2\nIMAGE_FILTER=a,b\nUNWIND=fp\n"],
}
for target, inputs in seeds.items():
    directory = pathlib.Path(sys.argv[1], target)
    directory.mkdir(parents=True, exist_ok=True)
    for number, content in enumerate(inputs):
        (directory / f"seed{number}").write_bytes(content)
