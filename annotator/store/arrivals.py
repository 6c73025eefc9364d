"""When work reached this file, which for merged work is later than when it was done."""

from msgspec import Struct

from annotator.core.people import GOLD
from annotator.store.project import Project


class _Written(Struct, array_like=True, gc=False):
    """The start of what a command keeps of each record, to undo it."""

    id: str


class Arrivals:
    """Read from the commands, only as far back as is asked. Steps of adjudication are left out."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._times: dict[str, str] = {}
        self._unread: list[tuple[str, int]] | None = None
        self._latest = ""

    def any_after(self, time: str) -> bool:
        database = self._project.db
        if self._unread is None:
            self._unread = database.query(
                """SELECT time, id FROM commands WHERE NOT undone
                AND (annotator != ? OR json_extract(command, '$.title') LIKE 'Merge%') ORDER BY time""",
                GOLD,
            )
            self._latest = self._unread[-1][0] if self._unread else ""
        while self._unread and self._unread[-1][0] > time:
            when, number = self._unread.pop()
            written = database.value("SELECT reverse FROM commands WHERE id = ?", number)
            for record in self._project.decode(written or "[]", list[_Written]):
                self._times.setdefault(record.id, when)
        return self._latest > time

    def last(self, record: str, earliest: str) -> str:
        """When it was last written, if that was after `earliest`, which is returned otherwise."""
        return max(earliest, self._times.get(record, "")) if self.any_after(earliest) else earliest
