"""The viewer's own rules, as detectors."""

import time
from collections.abc import Sequence

from localguard.core.finding import Line
from localguard.detectors.base import Detection, Detections, Detector, Request


class BlockRules(Detector):
    name = "rule"
    categories = ("rule",)

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        rulings = request.rules.blocks([line.item for line in lines], _deadline(request))
        return [
            (line, Detection(ruling.findings, is_pending=ruling.is_pending))
            for line, ruling in zip(lines, rulings, strict=True)
            if ruling.findings or ruling.is_pending
        ]


class AllowRules(Detector):
    name = "allow"
    categories = ()
    reads_findings = True

    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        if request.context.merge and request.rules.has_allow_rules:
            # An allowed line is neither merged nor thinned.
            return [line for line in lines if line.findings or request.policy.calms(line.item.kind)]
        return [line for line in lines if line.findings]

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        rulings = request.rules.allows([line.item for line in lines], _deadline(request))
        for line, ruling in zip(lines, rulings, strict=True):
            if ruling.findings:
                yield line, Detection(allowed_by=ruling.findings[0].rule)
            elif ruling.is_pending:
                # Harmless lines stay, so nothing counts against a line until these rules have seen it.
                yield line, Detection(withdrawn=line.findings, is_pending=True)


def _deadline(request: Request) -> float:
    return time.monotonic() + request.timeouts.regexes
