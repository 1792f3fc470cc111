"""Turning Rich's SVG export into a PNG on an exact grid. Needs rsvg-convert and the Noto CJK fonts."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

from rich.cells import cell_len

_SVG = "{http://www.w3.org/2000/svg}"
_CELL_WIDTH = 12.2
_FONTS = "DejaVu Sans Mono, Noto Sans Mono CJK SC"


def save_png(svg: str, target: Path, zoom: float = 1) -> None:
    """The export counts characters, not cells, so each character is placed by itself."""
    ElementTree.register_namespace("", _SVG.strip("{}"))
    root = ElementTree.fromstring(svg.replace("Fira Code", _FONTS))
    for group in root.iter(f"{_SVG}g"):
        for run in group.findall(f"{_SVG}text[@textLength]"):
            group.remove(run)
            x = float(run.attrib["x"])
            for character in run.text or "":
                if not character.isspace():
                    attributes = {"class": run.attrib["class"], "x": f"{x:.1f}", "y": run.attrib["y"]}
                    ElementTree.SubElement(group, f"{_SVG}text", attributes).text = character
                x += _CELL_WIDTH * cell_len(character)
    command = ["rsvg-convert", "--zoom", str(zoom), "--output", str(target)]
    subprocess.run(command, input=ElementTree.tostring(root), check=True)
