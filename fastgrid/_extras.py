"""The optional dependencies, and the error that names the extra which brings one."""

from importlib.util import find_spec
from typing import Literal

type Module = Literal["rich", "PIL", "matplotlib", "rasterio", "pyproj", "yaml"]

_PACKAGE_AND_EXTRA: dict[Module, tuple[str, str]] = {
    "rich": ("rich", "cli"),
    "PIL": ("Pillow", "cli"),
    "matplotlib": ("matplotlib", "plot"),
    "rasterio": ("rasterio", "geo"),
    "pyproj": ("pyproj", "geo"),
    "yaml": ("PyYAML", "geo"),
}


def is_installed(module: Module) -> bool:
    return find_spec(module) is not None


def how_to_install(module: Module, purpose: str) -> str:
    package, extra = _PACKAGE_AND_EXTRA[module]
    return (
        f"{purpose} needs {package}, which comes with the extra fastgrid[{extra}]: "
        f"pip install {package}"
    )


def require(module: Module, purpose: str) -> None:
    if not is_installed(module):
        raise ModuleNotFoundError(how_to_install(module, purpose), name=module)
