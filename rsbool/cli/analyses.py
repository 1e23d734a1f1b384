"""Which function each option of `approx`, `cuts` and `reducts` calls, and how its answer looks."""

import json
from typing import Any

import pandas as pd

import rsbool as rb
from rsbool.cli.display import Shown, braced, tally
from rsbool.cli.run import Run
from rsbool.cuts.discretize import unused_by
from rsbool.cuts.preparation import taken_by
from rsbool.errors import Interrupted
from rsbool.io.saved import extensions_for
from rsbool.search.options import EXACT_ONLY, STOPPING
from rsbool.wording import aligned, counted

_LIMITS = ("time_limit", "work_limit", "progress")
_RESTRICTIONS = ("costs", "required", "forbidden")
_REGIONS = ("lower", "boundary", "upper")


def _records(frame: pd.DataFrame) -> Any:
    return json.loads(frame.to_json(orient="records", double_precision=15, default_handler=str))


def _members(approximation: rb.Approximation) -> dict[str, list[Any]]:
    return {region: getattr(approximation, region).tolist() for region in _REGIONS}


def show_approximations(run: Run) -> None:
    """The classes or the given objects, and then a section for each flag."""
    run.saves()
    how = run.discretization()
    if "bins" not in taken_by(how):
        run.refuse(["bins"], "without --discretize width or frequency")
    if not isinstance(how, str):
        run.refuse(["preserve"], "for approximations, unless --discretize finds cuts")
    run.discretize()
    given, table = run.options, run.matrix.of(run.matrix.table, attributes=None)
    subject: dict[str, Any] = {"table": table, "attributes": run.matrix.names}
    whole = rb.approximations(**subject, beta=given["beta"])
    texts, facts = [whole.report()], whole.to_dict()
    targets = {str(label): regions for label, regions in whole.classes.items()}
    if given["objects"]:
        regions = rb.approximate(objects=given["objects"], **subject, beta=given["beta"])
        texts.append(f"The given objects:\n{regions}")
        facts["objects"], targets = regions.to_dict(), {"objects": regions}
    if given["members"]:
        facts["members"] = {label: _members(regions) for label, regions in targets.items()}
        rows = [
            (label, region, braced(objects))
            for label, by_region in facts["members"].items()
            for region, objects in by_region.items()
        ]
        texts.append(aligned(rows))
    if given["sets"]:
        sets = list(rb.elementary_sets(**subject))
        facts["sets"] = [
            {"description": _records(pd.DataFrame([description]))[0], "objects": objects.tolist()}
            for description, objects in sets
        ]
        rows_of_sets = [
            [*description.values(), braced(objects.tolist())] for description, objects in sets
        ]
        texts.append(aligned([[*run.matrix.names, "objects"], *rows_of_sets]))
    if given["neighbours"]:
        cones: Any = whole.space.cones
        found = {c: rb.neighbourhood(row=given["neighbours"], cone=c, **subject) for c in cones}
        facts["neighbours"] = {cone: objects.tolist() for cone, objects in found.items()}
        titles = ["at least as good:", "at most as good:"] if len(cones) > 1 else ["neighbours:"]
        texts.append(
            aligned(list(zip(titles, map(braced, facts["neighbours"].values()), strict=True)))
        )
    if given["generalized"]:
        decisions = [
            (x, sorted(values, key=str))
            for x, values in rb.generalized_decisions(**subject).items()
        ]
        facts["generalized"] = [{"object": x, "decisions": values} for x, values in decisions]
        texts.append(
            aligned([("object", "decisions"), *((x, braced(values)) for x, values in decisions)])
        )
    if given["significance"]:
        shares = rb.significance(**subject, beta=given["beta"])
        facts["significance"] = _records(shares.to_frame().T)[0]
        try:
            facts["independent"] = rb.is_independent(**subject, beta=given["beta"])
        except rb.TooLargeError:
            facts["independent"] = None
        verdict = {True: "yes", False: "no", None: "too many subsets to try"}[facts["independent"]]
        texts.append(f"{shares.to_frame()}\n\nIndependent: {verdict}")
    if given["sweep"]:
        sweep = rb.beta_sweep(**subject, objects=given["objects"] or None)
        facts["sweep"] = _records(sweep)
        texts.append(sweep.to_string(index=False))
    run.show(Shown("\n\n".join(texts), facts, whole.notes))
    if given["plot"] and (given["sweep"] or not targets):
        run.plot(rb.plots.quality_against_beta, table, run.matrix.names)
    elif given["plot"]:
        run.plot(rb.plots.regions, next(iter(targets.values())))


_CUT_MODES = {
    "minimum": ("all", "limit", *_LIMITS),
    "all": ("max_length", "limit", *_LIMITS),
    "method": ("bins", *_RESTRICTIONS, *Run.SEARCH),
}


def _stream_limits(run: Run) -> dict[str, Any]:
    """Unlike the library, a command stops a list after a while."""
    return run.pick("time_limit") | run.typed(*_LIMITS)


def show_cuts(run: Run) -> None:
    mode, s = run.mode(_CUT_MODES), run.options["s"]
    run.saves(*extensions_for(rb.CutResult) if mode == "method" else ())
    if mode != "method":
        listing: Any = rb.all_optimal_cuts if mode == "minimum" else rb.all_irreducible_cuts
        stream = listing(run.matrix, s, **run.typed("max_length", "limit"), **_stream_limits(run))
        run.show_stream("cut_sets", stream, rb.CutSet.to_dict)
        return
    method = run.options["method"]
    run.refuse(unused_by(method), f"with --method {method}")
    result = run.answer(lambda: rb.find_cuts(run.matrix, method, s, **run.typed(*_CUT_MODES[mode])))
    if run.options["plot"] and method == "exact":
        left, right = rb.plots.new_axes(2)
        rb.plots.cuts(run.matrix, result, ax=left)
        rb.plots.save(rb.plots.progress(result, right), run.options["plot"])
    elif run.options["plot"]:
        run.plot(rb.plots.cuts, run.matrix, result)


_REDUCT_MODES = {
    "count": ("max_length", *_LIMITS),
    "minimum": ("all", "limit", "plot", *_LIMITS),
    "object": ("all", "max_length", "limit", "plot", *_LIMITS),
    "all": ("max_length", "limit", "plot", *_LIMITS),
    "core": (),
    "population": ("seed",),
    "select": ("quality",),
    "dynamic": ("stability", "max_length", "seed", *STOPPING),
    "bireducts": ("max_length", "seed"),
    "epsilon": ("method", *_LIMITS),
    "method": (*_RESTRICTIONS, "start", "plot", *Run.SEARCH),
}


def show_reducts(run: Run) -> None:
    given, for_cuts = run.options, taken_by(run.discretization())
    mode = run.mode(_REDUCT_MODES, besides=for_cuts)
    unused = {"bins", *(["start", *EXACT_ONLY] if given["method"] == "greedy" else [])}
    run.refuse(sorted(unused - set(for_cuts)), "with this --method and --discretize")
    if mode == "select" and not isinstance(run.discretization(), str):
        run.refuse(["preserve"], "with --select")
    run.saves(*extensions_for(rb.ReductResult) if mode in ("epsilon", "method") else ())
    start = {"start": rb.load(given["start"])} if given["start"] else {}
    run.discretize()
    matrix, bounds = run.matrix, run.typed("max_length", "limit") | _stream_limits(run)
    search = run.typed(*(STOPPING if given["method"] == "greedy" else Run.SEARCH))
    if mode == "count":
        _show_count(run)
    elif mode == "minimum":
        stream = rb.all_minimum_reducts(matrix, **bounds)
        run.show_stream("reducts", stream, tuple, core=rb.core(matrix))
    elif mode == "object":
        run.show_stream("reducts", rb.object_reducts(matrix, given["object"], **bounds), tuple)
    elif mode == "all":
        run.show_stream("reducts", rb.all_reducts(matrix, **bounds), tuple, core=rb.core(matrix))
    elif mode == "select":
        run.show(rb.select_attributes(matrix, given["quality"], direction=given["select"]))
    elif mode == "epsilon":
        limits = {name: value for name, value in search.items() if name in _LIMITS}
        run.answer(lambda: rb.approximate_reduct(matrix, **run.pick("epsilon", "method"), **limits))
    elif mode != "method":
        lines, facts = _SHORT_LISTS[mode](run)
        run.show(Shown(aligned(lines) or "None found.", facts, matrix.notes))
    else:
        find: Any = rb.greedy_reduct if given["method"] == "greedy" else rb.minimum_reduct
        result = run.answer(lambda: find(matrix, **run.pick(*_RESTRICTIONS), **start, **search))
        if given["plot"]:
            run.plot(rb.plots.progress, result)


def _show_count(run: Run) -> None:
    def show(count: rb.Count) -> None:
        facts = {"count": int(count), **vars(count), "core": rb.core(run.matrix)}
        run.show(Shown(tally(facts, "reducts"), facts, count.notes))

    try:
        show(rb.count_reducts(run.matrix, **run.pick("max_length"), **_stream_limits(run)))
    except Interrupted as stop:
        show(stop.result)
        raise


Listing = tuple[list[list[str]], dict[str, Any]]


def _core(run: Run) -> Listing:
    core = rb.core(run.matrix)
    return [["Core:", braced(core)]], {"core": core}


def _population(run: Run) -> Listing:
    reducts = rb.reduct_population(run.matrix, run.options["population"], **run.pick("seed"))
    return [[braced(reduct)] for reduct in reducts], {"reducts": reducts, "count": len(reducts)}


def _dynamic(run: Run) -> Listing:
    settings = run.pick("stability", "max_length", "seed") | run.typed(*STOPPING)
    found = rb.dynamic_reducts(run.matrix, run.options["dynamic"], **settings)
    lines = [[f"stability {stability:.2f}", braced(attributes)] for attributes, stability in found]
    return lines, {"dynamic_reducts": [reduct._asdict() for reduct in found]}


def _bireducts(run: Run) -> Listing:
    found = rb.bireducts(run.matrix, run.options["bireducts"], **run.pick("max_length", "seed"))
    lines = [[counted(len(objects), "object"), braced(attributes)] for attributes, objects in found]
    return lines, {"bireducts": [{"attributes": a, "objects": x.tolist()} for a, x in found]}


_SHORT_LISTS = {
    "core": _core,
    "population": _population,
    "dynamic": _dynamic,
    "bireducts": _bireducts,
}
