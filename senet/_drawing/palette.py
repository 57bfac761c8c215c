"""The colours: ivory and cedar by day, faience and ebony by night."""

from dataclasses import asdict, dataclass, fields


@dataclass(frozen=True, eq=False)
class Palette:
    page: str
    panel: str
    line: str
    text: str
    muted: str
    wood: str
    drawer: str
    well: str
    inlay: str
    tile: str
    other_tile: str
    number: str
    marked: str
    water: str
    sign: str
    trace: str
    ring: str
    glow: str
    wall: str
    spool: str
    spool_top: str
    spool_edge: str


# Materials that look the same by day and by night.
GOLD = "#e2b650"
IVORY = "#fffaec"
EBONY = "#20150f"
CARNELIAN = "#b8432a"
TURQUOISE = "#45aaa0"
LAPIS = "#2f57a0"

LIGHT = Palette(
    page="#fbf6ea",
    panel="#f2e8d2",
    line="#d9c8a3",
    text="#33241a",
    muted="#73604a",
    wood="#5b3520",
    drawer="#472817",
    well="#7c5334",
    inlay="#f0e0b8",
    tile="#ebd9b0",
    other_tile="#dfc896",
    number="#6d5030",
    marked="#2c837d",
    water="#2a5298",
    sign="#fbeec6",
    trace="#a5381f",
    ring="#a35a00",
    glow="#ffb81f",
    wall="#c08552",
    spool="#1f3263",
    spool_top="#3a5494",
    spool_edge="#0f1833",
)

DARK = Palette(
    page="#17140f",
    panel="#26211a",
    line="#453b2b",
    text="#f1e6cc",
    muted="#b3a382",
    wood="#241a14",
    drawer="#1b130f",
    well="#3d2f24",
    inlay="#c9a55a",
    tile="#31736f",
    other_tile="#296562",
    number="#cfe8dc",
    marked="#96702a",
    water="#264a8c",
    sign="#fbeec6",
    trace="#ffd2a1",
    ring="#ffd769",
    glow="#ffd769",
    wall="#b98a58",
    spool="#141c3a",
    spool_top="#2d3f78",
    spool_edge="#93a8dc",
)

THEMES = {"light": LIGHT, "dark": DARK}

# For pictures inside our own HTML, which changes theme without drawing again.
PAGE = Palette(**{field.name: f"var(--{field.name})" for field in fields(Palette)})


def style_sheet() -> str:
    """The CSS that gives the variables of `PAGE` their values."""
    return "".join(
        f".senet[data-theme={theme}]{{color-scheme:{theme};"
        + "".join(f"--{name}:{colour};" for name, colour in asdict(palette).items())
        + "}"
        for theme, palette in THEMES.items()
    )
