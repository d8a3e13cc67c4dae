"""Which trials each table of the transfer experiments needs, and how it shows them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from training.common.tables import table
from training.experiments.recipe import Recipe
from training.experiments.transfer.classifiers import BASELINES, Baseline, Tuning
from training.experiments.transfer.languages import LANGUAGES
from training.experiments.transfer.plots import plot_sizes, plot_spaces
from training.experiments.transfer.spaces import Spaces
from training.experiments.trials import NOT_RUN, Experiment, Results, Trial

# The OffensEval 2020 overview, and team ANDES's notebooks.
_PUBLISHED = {
    "Published: mBERT, OLID only": (0.799, 0.646, 0.473, 0.555, 0.573),
    "Published: mBERT, in the language": (0.799, 0.740, 0.859, 0.766, 0.840),
    "Published: best shared-task system": (0.829, 0.812, 0.902, 0.826, 0.852),
}
# The three with the most lines, as in the paper.
_SOURCES = ("en", "tr", "el")
_ALL_OF_OLID = 13_000


def zero_shot(recipe: Recipe) -> Experiment:
    english = _english(recipe)
    own = {language: _sampled(recipe, language) for language in LANGUAGES}
    baselines = {
        name: {
            language: Baseline(f"tfidf-{name.split()[0].lower()}-{language}", language, name)
            for language in LANGUAGES
        }
        for name in BASELINES
    }

    def report(results: Results, _images: Path) -> list[str]:
        rows: list[Sequence[str]] = [
            ("mBERT, OLID only", *(results.cell(english, name) for name in LANGUAGES)),
            ("…its ROC AUC", *(results.number(english, f"{name} AUC") for name in LANGUAGES)),
        ]
        monolingual: dict[str, Mapping[str, Trial]] = {
            **{f"TF-IDF, {name}": trials for name, trials in baselines.items()},
            f"mBERT, {recipe.sample_lines:,} lines": own,
        }
        for title, trials in monolingual.items():
            rows.append(
                (f"In the language: {title}", *(results.cell(trials[name], name) for name in LANGUAGES))
            )
        rows += [(title, *(f"{value:.3f}" for value in values)) for title, values in _PUBLISHED.items()]
        return [table(("Macro-F1", *LANGUAGES.values()), rows)]

    linear = [trial for trials in baselines.values() for trial in trials.values()]
    return Experiment([*linear, english, *own.values()], report)


def distances(recipe: Recipe) -> Experiment:
    spaces = Spaces("spaces", recipe.mbert, recipe.mbert_layers, recipe.embedded_lines)
    sources = {language: _sampled(recipe, language) for language in _SOURCES}

    def report(results: Results, images: Path) -> list[str]:
        names = LANGUAGES.items()
        parts = [
            table(
                ("Gromov-Hausdorff distance", *LANGUAGES.values()),
                ((name, *(results.cell(spaces, f"{row} {to}") for to in LANGUAGES)) for row, name in names),
            ),
            table(
                (f"Macro-F1 after {recipe.sample_lines:,} lines of", *LANGUAGES.values()),
                (
                    (LANGUAGES[row], *(results.cell(each, to) for to in LANGUAGES))
                    for row, each in sources.items()
                ),
            ),
            _choices_table(results, spaces, sources),
        ]
        if result := results.of(spaces):
            plot_spaces(result.points, images / "languages.png")
            parts.append("![t-SNE of the five languages](images/languages.png)")
        return parts

    return Experiment([spaces, *sources.values()], report)


def sizes(recipe: Recipe) -> Experiment:
    sampled = _sampled(recipe, "en")
    trials = [
        replace(sampled, name="mbert-en-tenth", lines=sampled.lines // 10),
        replace(sampled, name="mbert-en-third", lines=sampled.lines // 3),
        sampled,
        _english(recipe),
    ]

    def report(results: Results, images: Path) -> list[str]:
        rows = (
            (
                "all" if each is trials[-1] else f"{each.lines:,}",
                *(results.cell(each, to) for to in LANGUAGES),
            )
            for each in trials
        )
        parts = [table(("Macro-F1 by lines of OLID", *LANGUAGES.values()), rows)]
        if len(found := list(filter(None, map(results.of, trials)))) > 1:
            plot_sizes(found, images / "training-size.png")
            parts.append("![Macro-F1 by training size](images/training-size.png)")
        return parts

    return Experiment(trials, report)


def danish(recipe: Recipe) -> Experiment:
    english, alone = _english(recipe), _sampled(recipe, "da")
    trials = {
        "English only": english,
        "Danish only": alone,
        "English, then Danish": replace(alone, name="mbert-en-then-da", after=english),
    }
    zero_shot, in_danish, _ = (f"{values[1]:.3f}" for values in _PUBLISHED.values())

    def report(results: Results, _images: Path) -> list[str]:
        rows = (
            (title, results.cell(trial, "da"), results.number(trial, "da AUC"), published)
            for (title, trial), published in zip(trials.items(), (zero_shot, in_danish, ""), strict=True)
        )
        return [table(("mBERT trained on", "Danish macro-F1", "ROC AUC", "published macro-F1"), rows)]

    return Experiment(list(trials.values()), report)


def _english(recipe: Recipe) -> Tuning:
    return replace(_sampled(recipe, "en"), name="mbert-en", lines=_ALL_OF_OLID)


def _sampled(recipe: Recipe, language: str) -> Tuning:
    return Tuning(
        f"mbert-{language}-sample",
        recipe.mbert,
        recipe.mbert_layers,
        language,
        recipe.sample_lines,
        recipe.danish_epochs if language == "da" else recipe.epochs,
        tested=tuple(LANGUAGES) if language in _SOURCES else (language,),
    )


def _choices_table(results: Results, spaces: Spaces, sources: Mapping[str, Tuning]) -> str:
    apart = results.of(spaces)
    tuned = {language: result for language, trial in sources.items() if (result := results.of(trial))}

    def row(target: str) -> list[str]:
        others = [language for language in sources if language != target]
        nearest, best = [NOT_RUN] * 2, [NOT_RUN] * 2
        if apart:
            nearest = [
                min(others, key=lambda source: apart.estimates[f"{source} {target}"].value),
                min(others, key=lambda source: apart.numbers[f"{source} {target}"]),
            ]
        if tuned.keys() >= set(others):
            best = [
                max(others, key=lambda source: tuned[source].estimates[target].value),
                max(others, key=lambda source: tuned[source].numbers[f"{target} AUC"]),
            ]
        return [LANGUAGES.get(cell, cell) for cell in (target, *nearest, *best)]

    head = ("Source for", "nearest by that distance", "nearest centre", "best by macro-F1", "best by ROC AUC")
    return table(head, map(row, LANGUAGES))
