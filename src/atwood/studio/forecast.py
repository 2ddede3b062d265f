"""A second run of the scene, which goes as far as some measured data and leaves the one on the stage alone."""

from atwood.scene.document import Plain
from atwood.schema.declared import Data
from atwood.studio.session import Session, Watch
from atwood.studio.snapshots import Look


class Forecaster:
    def __init__(self) -> None:
        self._session = Session()

    def forecast(self, scene: Data | None, time: Plain, watch: Watch) -> Data:
        """The next samples on the way to a time. A scene starts the run afresh. A fault ends it early."""
        if scene is not None and self._session.load(scene)["problems"]:
            return {"series": [], "done": True}
        frame = self._session.frame(time, watch, Look())
        return {"series": frame["series"], "done": frame["arrived"] and frame["recorded"]}
