"""Makes the shipped styles of the ordered model again, from the real paintings: `python -m stijl.shipped`."""

import stijl
from stijl.engine.style import DEFAULT_STYLE, SHIPPED
from stijl.files.atomic import whole_file

PERIODS = {
    DEFAULT_STYLE: None,
    "early": (1920, 1921),
    "peripheral": (1922, 1925),
    "classic": (1926, 1932),
    "double-line": (1933, 1936),
    "late": (1937, 1944),
}


def main() -> None:
    """Each is fitted on the paintings that it lists, since the published catalogue has more."""
    for name, years in PERIODS.items():
        style = stijl.fit(stijl.datasets.paintings(stijl.load_style(name).about["ids"]), years=years, name=name)
        with whole_file(SHIPPED / f"{name}.json") as file:
            file.write(style.to_json().encode())
        print(f"{name}: {style.about['works']} paintings", flush=True)


if __name__ == "__main__":
    main()
