"""The versioned SQLite file that holds a run: notes in JSON, and results in chunks of columns.

Chunks are only ever appended, in the order of their runs, so a store always holds the first N
runs of each series. That is all that resuming needs, and it lets others read while a run goes on.
"""

import errno
import json
import os
import sqlite3
import weakref
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, Self
from urllib.parse import quote

from evomind.core.errors import InputError
from evomind.lab.columns import Columns
from evomind.lab.storage.encoding import EncodedColumn, Sheet, decode
from evomind.lab.storage.identity import bring_up_to_date

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"EvoM")
_BUSY_SECONDS = 60
_TEMPORARY = "the temporary result store"
# Damage that SQLite reports without a code of its own.
_FAULTS = ("no such table", "no such column", "unsupported file format", "Could not decode")

_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE columns (
    series TEXT NOT NULL, sheet TEXT NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL,
    name TEXT NOT NULL, type TEXT NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (series, sheet, start, name)
);
COMMIT;
"""


class Store:
    """A connection to a store. What is written waits in memory until `commit`."""

    def __init__(self, path: Path | None = None, *, create: bool = False) -> None:
        """Open the file at `path`, or without one a temporary store that vanishes with us."""
        self.path = path
        self._notes: dict[str, str] = {}
        self._columns: list[tuple[object, ...]] = []
        # Readers ask for write access too, since only that can roll back after a killed writer.
        address = f"{sqlite_uri(path.absolute())}?mode={'rwc' if create else 'rw'}" if path else ""
        with self._translating_errors():
            self._connection = sqlite3.connect(
                address,
                timeout=_BUSY_SECONDS,
                uri=True,
                isolation_level=None,
                check_same_thread=False,
            )
            weakref.finalize(self, self._connection.close)
            if not self.blank:
                self._check_format()
            elif create or path is None:
                self._connection.executescript(_SCHEMA)

    def __deepcopy__(self, _: object) -> Self:
        return self  # so that `dataclasses.asdict` works on records that hold a store

    def __getstate__(self) -> Path | bytes:
        """Records can be pickled: a kept store as its path, a temporary one whole."""
        return self.path.absolute() if self.path else self._connection.serialize()

    def __setstate__(self, state: Path | bytes) -> None:
        Store.__init__(self, state if isinstance(state, Path) else None)
        if isinstance(state, bytes):
            self._connection.deserialize(state)

    @property
    def blank(self) -> bool:
        """Whether the file has no tables yet, as when its first writer was killed at once."""
        return not self._query("SELECT 1 FROM sqlite_master LIMIT 1")

    @property
    def has_runs(self) -> bool:
        """Whether any run of any series is committed."""
        return bool(self._query("SELECT 1 FROM columns LIMIT 1"))

    def clear_notes(self) -> None:
        """Delete every committed note, at once."""
        self._query("DELETE FROM notes")

    def note(self, key: str, value: object) -> None:
        """Keep a JSON value under `key`, replacing any earlier one."""
        self._notes[key] = json.dumps(value)

    def notes(self, prefix: str = "") -> dict[str, Any]:
        """The committed notes whose keys start with `prefix`, by the rest of their keys."""
        rows = self._query(
            "SELECT key, value FROM notes WHERE key >= ? AND key < ?", prefix, f"{prefix}\U0010ffff"
        )
        with self._decoding():
            notes = {key: json.loads(value) for key, value in rows}
            bring_up_to_date(notes.get("run/identity", {}))
        return {key.removeprefix(prefix): value for key, value in notes.items()}

    def append(self, series: str, start: int, stop: int, columns: Iterable[EncodedColumn]) -> None:
        """Add the runs from `start` up to `stop`, which follow those that the series has."""
        self._columns += [(series, start, stop, *column) for column in columns]

    def commit(self) -> None:
        """Write all that is waiting, or nothing of it."""
        notes, self._notes = self._notes, {}
        columns, self._columns = self._columns, []
        if not notes and not columns:
            return
        with self._translating_errors(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            self._connection.executemany("REPLACE INTO notes VALUES (?, ?)", notes.items())
            self._connection.executemany(
                "INSERT INTO columns (series, start, stop, sheet, name, type, data) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                columns,
            )

    def discard(self) -> None:
        """Drop all that is waiting."""
        self._notes, self._columns = {}, []

    def count(self, series: str) -> int:
        """How many runs of a series are committed."""
        last = self._query(
            "SELECT stop FROM columns WHERE series = ? AND sheet = 'results' "
            "ORDER BY start DESC LIMIT 1",
            series,
        )
        return int(last[0][0]) if last else 0

    def chunks(self, series: str, sheet: Sheet, names: Sequence[str]) -> Iterator[Columns]:
        """The chunks in order, with those of the named columns that each has, or with all.

        No lock is held between two chunks.
        """
        start, marks = 0, ", ".join(f"?{place + 4}" for place in range(len(names)))
        data = f"CASE WHEN name IN ({marks}) THEN data END" if names else "data"
        while rows := self._query(
            f"SELECT stop, name, type, {data} FROM columns WHERE series = ?1 AND sheet = ?2 "
            "AND start "
            "= (SELECT min(start) FROM columns WHERE series = ?1 AND sheet = ?2 AND start >= ?3) "
            "ORDER BY rowid",
            series,
            sheet,
            start,
            *names,
        ):
            start = rows[0][0]
            stored = {name: encoded for _, name, *encoded in rows}
            with self._decoding():
                chunk = {name: decode(*stored[name]) for name in names or stored if name in stored}
            yield chunk

    def verify(self) -> None:
        """Read everything, and refuse the store if any of it is damaged or missing."""
        if (finding := self._query("PRAGMA integrity_check(1)")[0][0]) != "ok":
            raise self.damaged(finding.splitlines()[-1])
        for (series,) in self._query("SELECT DISTINCT series FROM columns"):
            runs = sum(len(chunk["solved"]) for chunk in self.chunks(series, "results", ()))
            if runs != self.count(series):
                raise self.damaged("runs are missing")
            for _ in self.chunks(series, "traces", ()):
                pass

    def damaged(self, symptom: object) -> InputError:
        """The error for a store that cannot be trusted."""
        return InputError(
            f"{self.path} is damaged ({symptom}) and was left as it is; "
            "restore it from a copy, or run again into another folder"
        )

    def _check_format(self) -> None:
        if self._query("PRAGMA application_id")[0][0] != _APPLICATION_ID:
            raise InputError(f"{self.path} is not an evomind result store; choose another folder")
        if (version := self._query("PRAGMA user_version")[0][0]) > FORMAT_VERSION:
            raise InputError(
                f"{self.path} is from a newer version of evomind (format {version}, and this one "
                f"reads up to {FORMAT_VERSION}) and was left as it is; upgrade evomind"
            )

    def _query(self, statement: str, *values: object) -> list[Any]:
        with self._translating_errors():
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:  # the latter, in SQLite's message
            if reports_damage(error):
                raise self.damaged(error) from None
            other = OSError(f"cannot use {self.path or _TEMPORARY}: {error}")
            raise access_error(self.path, error) or other from None

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        """SQLite does not look inside values. A column has a checksum, and a note must be JSON."""
        try:
            yield
        except (zlib.error, ValueError, TypeError, KeyError, AttributeError):
            raise self.damaged("unreadable data") from None


def sqlite_uri(absolute: PurePath) -> str:
    """A path as a URI. SQLite refuses a host there, so a network path keeps its server inside."""
    path = quote(os.fsencode(absolute.as_posix()), safe="/:")
    return f"file://{path}" if path.startswith("/") else f"file:///{path}"


def reports_damage(error: BaseException | None) -> bool:
    """Whether SQLite found fault with what a file holds, rather than with the call or the disk."""
    if isinstance(error, UnicodeDecodeError):
        return True
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(_FAULTS)


def access_error(path: Path | None, error: BaseException | None) -> OSError | None:
    """The `OSError` to raise if SQLite failed because of the disk rather than the file."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    place = path or _TEMPORARY
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        problem = OSError(
            f"cannot write to {place}: {error}; make room on the disk, and the same command resumes"
        )
        problem.errno = errno.ENOSPC if code == sqlite3.SQLITE_FULL else errno.EIO
        return problem
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_BUSY):
        return OSError(f"cannot use {place}: {error}")
    return None
