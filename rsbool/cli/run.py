"""From a command's options to its tables, and from its answer to the screen or a file."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from rsbool.discernibility.matrix import Discernibility
from rsbool.errors import InputError, Interrupted
from rsbool.io import results
from rsbool.io.files import replacing
from rsbool.io.tables import load_example, read_table
from rsbool.table.decision_table import LAST

EXAMPLE = "example:"
_READING = ("id", "ignore", "symbolic", "numeric", "na_values", "decimal", "header", "encoding")
_SEARCHING = ("time_limit", "work_limit", "engine", "seed", "n_jobs", "progress")


class Run:
    """One call of a command."""

    def __init__(self, paths: Iterable[str], options: dict[str, Any]) -> None:
        self.options = options
        self.output = Path(options["output"]) if options["output"] else None
        paths = list(paths)
        if self.output:
            _check_output(self.output, paths)
        self.matrices = [self._matrix(path) for path in paths]

    @property
    def matrix(self) -> Discernibility:
        return self.matrices[0]

    @property
    def search(self) -> dict[str, Any]:
        return {name: self.options[name] for name in _SEARCHING}

    def _matrix(self, path: str) -> Discernibility:
        options = self.options
        if options["no_decision"] and options["decision"]:
            raise InputError("--decision and --no-decision exclude each other")
        reading = {name: options[name] for name in _READING}
        reading["decision"] = None if options["no_decision"] else options["decision"] or LAST
        reading["sep"] = "\t" if options["sep"] == "\\t" else options["sep"]
        if path.startswith(EXAMPLE):
            table = load_example(path.removeprefix(EXAMPLE), **reading)
        else:
            table = read_table(path, **reading)
        return Discernibility(
            table,
            options["preserve"],
            attributes=options["attributes"] or None,
            beta=options["beta"],
            missing=options["missing"],
        )

    def answer(self, compute: Callable[[], results.Answer]) -> None:
        """Show what `compute` returns, or the best that it had when Ctrl-C came."""
        try:
            self.show(compute())
        except Interrupted as stop:
            self.show(stop.result)
            raise

    def show(self, answer: results.Answer) -> None:
        self.note(answer.notes)
        as_json = self.options["as_json"]
        click.echo(self.json(answer.to_dict()) if as_json else answer.report())
        if self.output:
            as_json |= self.output.suffix.lower() == ".json"
            with replacing(self.output) as file:
                print(self.json(answer.to_dict()) if as_json else repr(answer), file=file)

    def note(self, notes: Iterable[str]) -> None:
        for note in notes:
            click.echo(f"Note: {note}", err=True)

    def json(self, answer: dict[str, Any]) -> str:
        display = ("output", "as_json", "progress")
        settings = {name: value for name, value in self.options.items() if name not in display}
        command = str(click.get_current_context().command.name)
        return results.as_json(command, answer, self.matrices, settings)


def _check_output(output: Path, inputs: list[str]) -> None:
    """Before the work, so that none is lost."""
    if not output.absolute().parent.is_dir():
        raise InputError(f"cannot write {output}: there is no folder {output.parent}")
    if output.exists() and any(Path(path).exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is the input table; choose another file for the output")
