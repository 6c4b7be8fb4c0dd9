"""Turns a folder of notes into pages, an index, and a binary table of their lengths."""

import html
import json
import struct
import sys
from pathlib import Path

notes = Path(sys.argv[1])
site = Path(sys.argv[2])
(site / "pages").mkdir()
index = []
lengths = b""
for note in sorted(notes.glob("*.txt")):
    title, *lines = note.read_text().splitlines()
    page = [f"<h1>{title}</h1>"] + [f"<p>{html.escape(line, quote=False)}</p>" for line in lines]
    (site / "pages" / f"{note.stem}.html").write_text("\n".join(page) + "\n")
    index.append({"title": title, "page": f"pages/{note.stem}.html"})
    lengths += struct.pack("<I", len(lines))
(site / "index.json").write_text(json.dumps(index, indent=2))
(site / "lengths.bin").write_bytes(lengths)
(site / "build.log").write_text(f"Python {sys.version}\n")
print(f"wrote {len(index)} pages to {site}")
