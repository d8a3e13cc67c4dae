"""Regexes as the player runs them, in QuickJS.

The engine works inside this process, releases the GIL, and can be interrupted in the middle of a match.
A regex that runs away on a line counts as not matching that line, and stays in force for all others.
"""

import json
import math
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import quickjs

from localguard.rules.matching import Hit, Matches
from localguard.text.spans import Span

# The match that is under way when a slice ends runs again alone, and is timed.
_SLICE_SECONDS, _SHORT_SLICE_SECONDS = 0.005, 0.0002
# What one regex may use in one call beyond the fair cost of its lines, in CPU time of the calling thread.
_GRACE_SECONDS = 0.02
# Past that, it is held to a small allowance for this long, so that a flood of such lines stays cheap.
_PROBATION_SECONDS = 10
_FAIR_SECONDS_A_CHUNK = 0.03
# What timed matches may use in a chunk before the deadline ends it.
_OVERTIME_SECONDS = 0.1
_MEMORY_BYTES = 256 * 2**20

_WRAPPED = re.compile(r"/([^\n\r\u2028\u2029]+)/([img]{0,3})")

_PROGRAM = """
var compiled = [], texts = [], hits = [], matched = [], every = false, progress = [0];
function cursor() { return progress[0]; }
function moveTo(step) { progress[0] = step; }
function load(json) {
  // With `g`, a regex would start each line where it left the last.
  compiled = JSON.parse(json).map(([body, flags]) => new RegExp(body, flags.replace("g", "")));
}
function begin(json, all) { texts = JSON.parse(json); every = all; hits = []; matched = []; }
// A step is one regex on one line. An interrupted step is `cursor()`; run again, its hit may be there twice.
function run(start, end) {
  const lines = texts, done = matched, step = progress, count = lines.length;
  for (let index = Math.floor(start / count); index * count < end; index++) {
    const regex = compiled[index], first = index * count, stop = Math.min(count, end - first);
    for (let line = Math.max(0, start - first); line < stop; line++) {
      if (done[line]) continue;
      step[0] = first + line;
      const found = regex.exec(lines[line]);
      if (!found) continue;
      hits.push([line, index, found.index, found.index + found[0].length]);
      done[line] = !every;
    }
  }
}
function finish() { const json = JSON.stringify(hits); begin("[]", false); return json; }
"""


def syntax_error(pattern: str) -> str | None:
    try:
        new_engine().eval(f"void new RegExp(...{json.dumps(split_flags(pattern))})")
    except quickjs.JSException as error:
        return str(error).splitlines()[0].removeprefix("SyntaxError: ")
    return None


class Regexes:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._sources = [split_flags(pattern) for pattern in patterns]
        # By the regex's index, on `time.monotonic`.
        self._probation_ends: dict[int, float] = {}
        # A context serves one thread at a time.
        self._idle: list[quickjs.Context] = []

    def match(self, texts: Sequence[str], deadline: float, *, every: bool = False) -> Matches:
        matches, engine, decided = Matches(), self._take_engine(), 0
        grace: dict[int, float] = defaultdict(lambda: _GRACE_SECONDS)
        for chunk in _chunks(texts):
            if decided and time.monotonic() > deadline:
                break
            engine.get("begin")(json.dumps(chunk), every)
            given_up = self._run_all(engine, chunk, grace, deadline)
            hits = json.loads(engine.get("finish")())
            if given_up is None:
                break
            decided += len(chunk)
            matches.given_up += given_up
            for line, index, start, end in dict.fromkeys(map(tuple, hits)):
                spans = () if every else _in_code_points(chunk[line], start, end)
                matches.hits.setdefault(chunk[line], []).append(Hit(index, spans))
        self._idle.append(engine)
        matches.undecided = set(texts[decided:])
        return matches

    def _take_engine(self) -> quickjs.Context:
        with suppress(IndexError):
            return self._idle.pop()
        engine = new_engine()
        engine.eval(_PROGRAM)
        engine.get("load")(json.dumps(self._sources))
        return engine

    def _run_all(
        self, engine: quickjs.Context, chunk: Sequence[str], grace: dict[int, float], deadline: float
    ) -> list[tuple[int, str]] | None:
        """Runs every regex on the engine's chunk, and returns what it gave up. None if time ran out."""
        step, steps, overtime = 0, len(self._sources) * len(chunk), 0.0
        given_up: list[tuple[int, str]] = []
        while not _finishes(engine, step, steps, _SHORT_SLICE_SECONDS if given_up else _SLICE_SECONDS):
            step = engine.get("cursor")()
            if overtime > _OVERTIME_SECONDS and time.monotonic() > deadline:
                return None
            index, line = divmod(step, len(chunk))
            fair = _fair_seconds(chunk[line])
            on_probation = time.monotonic() < self._probation_ends.get(index, 0)
            allowance = _probation_seconds(chunk[line]) if on_probation else fair + max(0, grace[index])
            spent = _seconds_alone(engine, step, allowance)
            grace[index] -= max(0, spent - fair)
            if grace[index] <= 0:
                self._probation_ends[index] = time.monotonic() + _PROBATION_SECONDS
            if spent == math.inf:
                given_up.append((index, chunk[line]))
                overtime += allowance
            step += 1
        return given_up


def _seconds_alone(engine: quickjs.Context, step: int, allowance: float) -> float:
    """This thread's CPU time for one regex on one line; infinite if `allowance` is not enough."""
    # The engine's own clock also counts other threads, and on Windows other programs. It only ever
    # interrupts; whether the regex has had its allowance is decided here.
    limit = allowance * 1.2
    while True:
        started = time.thread_time()
        try:
            finished = _finishes(engine, step, step + 1, limit, raises_errors=True)
        except quickjs.JSException:
            # Backtracking has filled the memory or the stack.
            return math.inf
        spent = time.thread_time() - started
        if finished:
            return spent
        if spent >= allowance:
            return math.inf
        limit *= 2


def _finishes(
    engine: quickjs.Context, start: int, end: int, seconds: float, *, raises_errors: bool = False
) -> bool:
    """False if it is interrupted, and without `raises_errors` also if the engine fails."""
    engine.get("moveTo")(start)
    engine.set_time_limit(seconds)
    try:
        engine.get("run")(start, end)
    except quickjs.JSException as error:
        if raises_errors and "interrupted" not in str(error):
            raise
        return False
    finally:
        engine.set_time_limit(-1)
    return True


def new_engine() -> quickjs.Context:
    context = quickjs.Context()
    context.set_memory_limit(_MEMORY_BYTES)
    context.set_max_stack_size(2**18)
    return context


def split_flags(pattern: str) -> tuple[str, str]:
    """The body and the flags."""
    wrapped = _WRAPPED.fullmatch(pattern)
    return (wrapped[1], wrapped[2]) if wrapped else (pattern, "")


def _fair_seconds(text: str) -> float:
    """A hundred times the usual cost. Honest regexes such as `(.+)\\1` are quadratic in the length."""
    return min(0.25, 1e-4 + 2.5e-7 * len(text) ** 2)


def _probation_seconds(text: str) -> float:
    return 2e-4 + 3e-6 * len(text)


def _chunks(texts: Sequence[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    seconds = 0.0
    for text in texts:
        if chunk and seconds + _fair_seconds(text) > _FAIR_SECONDS_A_CHUNK:
            yield chunk
            chunk, seconds = [], 0
        chunk.append(text)
        seconds += _fair_seconds(text)
    if chunk:
        yield chunk


def _in_code_points(text: str, start: int, end: int) -> tuple[Span, ...]:
    """Takes UTF-16 offsets. Half of an emoji marks all of it."""
    origins = [index for index, character in enumerate(text) for _ in range(1 + (character > "\uffff"))]
    return ((origins[start], origins[end - 1] + 1),) if start < end else ()
