"""A PDF or a Word document, whatever its name says."""

from ..document import HEAD_BYTES
from ..job import Job, Part
from ..package import COMPOUND_MAGIC, refuse_if_encrypted
from . import pdf, word
from .passages import Passages, extract


def read(job: Job, passages: Passages) -> None:
    with job.source.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if head.startswith(COMPOUND_MAGIC):
        refuse_if_encrypted(job)
    (pdf if b"%PDF-" in head else word).read(job, passages)


def convert(job: Job) -> list[Part]:
    return extract(job, read)
