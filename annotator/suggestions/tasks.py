from bisect import bisect_right
from itertools import groupby

from annotator.corpus.models import Document
from annotator.corpus.queries import tokens_by_id
from annotator.jobs.running import Run
from annotator.learning.model import Model, Weights
from annotator.suggestions.loading import load_model
from annotator.suggestions.models import Suggestions

MODEL = "default"
# Small enough that a text which someone has just opened need not wait.
STRETCH_TOKENS = 1000

_loaded: dict[str, Model] = {}


def suggest(run: Run) -> None:
    """One stretch at a time, beginning where the person who last opened the text was reading."""
    document = Document.objects.get(pk=run.job.subject or 0)
    assert document.tokenisation_id
    tokens = tokens_by_id(document.tokenisation_id)
    stored = Suggestions.objects.filter(tokenisation=document.tokenisation_id)
    done = set(stored.values_list("first_token", flat=True))
    by_stretch = groupby(tokens.sentence_ranges(), lambda s: s.start // STRETCH_TOKENS)
    stretches = [list(sentences) for _, sentences in by_stretch]
    reading = bisect_right(tokens.starts, run.job.arguments.get("at", 0)) - 1
    left = [stretch for stretch in stretches if stretch[0].start not in done]
    if not left:
        with run.finishing():
            return
    stretch = min(left, key=lambda stretch: stretch[-1].stop <= reading)

    if MODEL not in _loaded:
        note = "Downloading the language model. This happens once."
        _loaded[MODEL] = load_model(Weights.find(MODEL), lambda n, of: run.progress(n, of, note))
    words = [[document.text[tokens.starts[n] : tokens.ends[n]] for n in s] for s in stretch]
    predictions = _loaded[MODEL].predict(words)
    with run.pausing(len(done) + 1, len(stretches)) if len(left) > 1 else run.finishing():
        Suggestions.objects.create(
            tokenisation_id=document.tokenisation_id,
            model=MODEL,
            first_token=stretch[0].start,
            mrw=[round(p, 2) for prediction in predictions for p in prediction.mrw],
            labels=[label for prediction in predictions for label in prediction.labels],
        )
