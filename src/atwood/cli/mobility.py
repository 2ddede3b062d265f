from atwood.cli.options import SceneFile, Settings, parameters
from atwood.cli.output import write


def mobility(file: SceneFile, settings: Settings = None) -> None:
    """Count a scene's degrees of freedom, and name its redundant constraints."""
    from atwood.scene.scene import load

    write(f"{load(file).mobility(parameters(settings))}\n")
