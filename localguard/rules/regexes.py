"""Regexes as the player runs them, in QuickJS.

The engine works inside this process, releases the GIL, and can be interrupted in the middle of a match.
So a runaway holds up only its own request, and there is no worker to look after.
"""

import json
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import quickjs

from localguard.rules.matching import Hit, Matches
from localguard.text.spans import Span

# A regex that is under way when a slice ends runs again alone, and is timed.
_SLICE_SECONDS = 0.05
# What one regex may use in one call beyond the fair cost of the lines, in CPU time of the calling thread.
_GRACE_SECONDS = 0.25
_FAIR_SECONDS_A_CHUNK = 0.03
_RUNAWAYS_PAST_DEADLINE = 3
_MEMORY_BYTES = 256 * 2**20

_WRAPPED = re.compile(r"/([^\n\r\u2028\u2029]+)/([img]{0,3})")

_PROGRAM = """
var sources = [], compiled = [], texts = [], hits = [], matched = [], every = false, cursor = 0;
function load(json) { sources = JSON.parse(json); }
function begin(json, all) { texts = JSON.parse(json); every = all; hits = []; matched = []; }
// May be interrupted anywhere, and run again from `cursor`: a hit is then at worst recorded twice.
function run(start, end) {
  const lines = texts, done = matched;
  for (cursor = start; cursor < end; cursor++) {
    // With `g`, a regex would start each line where it left the last.
    const regex = compiled[cursor] ??= new RegExp(sources[cursor][0], sources[cursor][1].replace("g", ""));
    for (let line = 0; line < lines.length; line++) {
      const found = !done[line] && regex.exec(lines[line]);
      if (!found) continue;
      hits.push([line, cursor, found.index, found.index + found[0].length]);
      done[line] = !every;
    }
  }
}
function finish() { const json = JSON.stringify(hits); begin("[]", false); return json; }
"""


def syntax_error(pattern: str) -> str | None:
    try:
        _context().eval(f"void new RegExp(...{json.dumps(_source(pattern))})")
    except quickjs.JSException as error:
        return str(error).splitlines()[0].removeprefix("SyntaxError: ")
    return None


class Regexes:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._sources = [_source(pattern) for pattern in patterns]
        self._runaways: set[int] = set()
        # A context serves one thread at a time.
        self._idle: list[quickjs.Context] = []

    def match(self, texts: Sequence[str], deadline: float, *, every: bool = False) -> Matches:
        matches, engine, decided = Matches(), self._take_engine(), 0
        grace: dict[int, float] = defaultdict(lambda: _GRACE_SECONDS)
        for chunk in _chunks(texts):
            if decided and time.monotonic() > deadline:
                break
            engine.get("begin")(json.dumps(chunk), every)
            is_whole = self._run_all(engine, sum(map(_fair_seconds, chunk)), grace, deadline)
            hits = json.loads(engine.get("finish")())
            if not is_whole:
                break
            decided += len(chunk)
            for line, place, start, end in dict.fromkeys(map(tuple, hits)):
                spans = () if every else _in_code_points(chunk[line], start, end)
                matches.hits.setdefault(chunk[line], []).append(Hit(place, spans))
        self._idle.append(engine)
        matches.undecided, matches.runaways = set(texts[decided:]), set(self._runaways)
        return matches

    def _take_engine(self) -> quickjs.Context:
        with suppress(IndexError):
            return self._idle.pop()
        engine = _context()
        engine.eval(_PROGRAM)
        engine.get("load")(json.dumps(self._sources))
        return engine

    def _run_all(
        self, engine: quickjs.Context, fair: float, grace: dict[int, float], deadline: float
    ) -> bool:
        """Runs every regex on the engine's chunk. False if runaways have used up the time."""
        place, known = 0, len(self._runaways)
        while place < len(self._sources):
            end = min((stop for stop in self._runaways.copy() if stop >= place), default=len(self._sources))
            if _finishes(engine, place, end, _SLICE_SECONDS):
                place = end + 1
                continue
            suspect = max(place, engine.get("cursor"))
            if suspect < end:
                grace[suspect] -= max(0, _seconds_alone(engine, suspect, fair + grace[suspect]) - fair)
                if grace[suspect] <= 0:
                    self._runaways.add(suspect)
            if len(self._runaways) - known >= _RUNAWAYS_PAST_DEADLINE and time.monotonic() > deadline:
                return False
            place = suspect + 1
        return True


def _seconds_alone(engine: quickjs.Context, place: int, allowance: float) -> float:
    """This thread's CPU time for one regex; infinite if `allowance` is not enough."""
    # The engine's own clock also counts other threads, and on Windows other programs. It only ever
    # interrupts; whether the regex has had its allowance is decided here.
    limit = allowance * 1.2
    while True:
        started = time.thread_time()
        try:
            finished = _finishes(engine, place, place + 1, limit, raises_errors=True)
        except quickjs.JSException:
            # Backtracking has filled the memory or the stack.
            return float("inf")
        spent = time.thread_time() - started
        if finished:
            return spent
        if spent >= allowance:
            return float("inf")
        limit *= 2


def _finishes(
    engine: quickjs.Context, start: int, end: int, seconds: float, *, raises_errors: bool = False
) -> bool:
    """False if it is interrupted, and without `raises_errors` also if the engine fails."""
    engine.set("cursor", start)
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


def _context() -> quickjs.Context:
    context = quickjs.Context()
    context.set_memory_limit(_MEMORY_BYTES)
    context.set_max_stack_size(2**18)
    return context


def _source(pattern: str) -> tuple[str, str]:
    """The body and the flags."""
    wrapped = _WRAPPED.fullmatch(pattern)
    return (wrapped[1], wrapped[2]) if wrapped else (pattern, "")


def _fair_seconds(text: str) -> float:
    """A hundred times the usual cost. Honest regexes such as `(.+)\\1` are quadratic in the length."""
    return 1e-4 + 2.5e-7 * len(text) ** 2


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
