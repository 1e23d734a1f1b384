"""A page as a script. The Python that it shows is the Python that it ran."""

import json
import math
from typing import Any

import streamlit as st

from rsbool.workbench.job import Job

PATIENCE = 0.4  # seconds to wait for a step before its progress is shown
MOST_KEPT = 40  # steps whose results a session remembers


class Unfinished(Exception):
    """The rest of the page needs a step that is still running, or was stopped."""


def py(template: str, *values: Any, **keywords: Any) -> str:
    """Python source. Values fill each {} and keywords, unless None, the {keywords}; users' text
    gets into code in no other way."""
    json.dumps([values, keywords], allow_nan=False)  # only literals
    given = "".join(f", {name}={value!r}" for name, value in keywords.items() if value is not None)
    return template.format(*map(repr, values), keywords=given)


class Script:
    """A step is remembered by its code and the step before it, the first by `source`."""

    def __init__(self, lines: list[str], names: dict[str, Any], source: str) -> None:
        self.lines, self.names, self._source = lines, names, source
        self._jobs: dict[str, Job] = st.session_state.setdefault("jobs", {})

    def aside(self, **names: Any) -> "Script":
        """A branch for work that the page does not show."""
        return Script([], self.names | names, self._source)

    @property
    def code(self) -> str:
        return "\n".join(self.lines)

    def run(self, code: str, search: bool = False) -> Any:
        """Run and record lines that begin by assigning to a name; its value. A `search` is a call
        that takes `progress`."""
        name = code.partition(" = ")[0]
        self.lines.append(code)
        job = self._finished(f"{code[:-1]}, progress=progress)" if search else code)
        self._source = job.id
        self.names = self.names | job.names | ({name: job.partial} if job.partial else {})
        return self.names[name]

    def _finished(self, code: str) -> Job:
        key = self._source + code
        job = self._jobs.pop(key, None)
        if job is None:
            for other in [other for other, earlier in self._jobs.items() if earlier.is_alive()]:
                self._jobs.pop(other).stop()
            job = Job(code, self.names)
            job.start()
        self._jobs[key] = job
        for old in list(self._jobs)[:-MOST_KEPT]:
            del self._jobs[old]
        job.join(PATIENCE)
        if job.is_alive():
            _watch(job)
            raise Unfinished
        if job.stopped:
            if st.button("Stopped. Run again", key=job.id):
                del self._jobs[key]
                st.rerun()
            if job.partial is None:
                raise Unfinished
        if job.error:
            raise job.error
        return job


@st.fragment(run_every=0.3)
def _watch(job: Job) -> None:
    if not job.is_alive():
        st.rerun()
    now = job.progress if job.progress and math.isfinite(job.progress.cost) else None
    state = f"Best {now.cost:g}, lower bound {now.lower_bound:g}" if now else "Working"
    st.progress(now.lower_bound / max(now.cost, 1) if now else 0.0, f"{state}, {job.seconds:.0f} s")
    st.button("Stop", on_click=job.stop)
