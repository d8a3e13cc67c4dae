"""Reads and writes files with verdicts that the test makes, so that no model is needed."""

import io

from localguard.core.verdict import Verdict
from localguard.formats.reading import source_of


def items(data, name="file", column=None):
    with source_of(io.BytesIO(data), name, column) as source:
        return [record.item for record in source.records()]


def texts(data, name="file", column=None):
    return [item.text for item in items(data, name, column)]


def filtered(data, hides=lambda index, item: "坏" in item.text, counts=(), name="file"):
    with source_of(io.BytesIO(data), name) as source:
        judged = (
            (record, Verdict(record.item, hides(index, record.item), count=dict(counts).get(index, 1)))
            for index, record in enumerate(source.records())
        )
        return b"".join(source.filtered(judged))
