"""What a report gains from cells of migrants."""

from functools import partial

from ...indicators.field_savings import DRAG_CAVEAT
from ...report.contents import Chapter, Illustration, ReportSection
from ...report.figures.final_states import typical_of
from ...report.results import Results
from .questions import QUESTIONS
from .series import sheet

_OURS = (
    "The thesis proposes these questions (§7.2) but gives no rules for them, so the rules are "
    f"ours. The gains in range are a ceiling. {DRAG_CAVEAT}"
)
_GUSTS_SHOWN = (0, 1, 3)


def outlook(results: Results) -> ReportSection:
    answered = [
        (question, ask.__name__, answer)
        for question, ask in QUESTIONS.items()
        if (answer := ask(results))
    ]
    if not answered:
        return ReportSection()
    pictures = [
        Illustration(
            f"outlook-{name}",
            f"Question {list(QUESTIONS).index(question) + 1}",
            f"{answer.caption} Means, with 95% intervals.",
            partial(sheet, answer.panels),
        )
        for question, name, answer in answered
    ]
    context = {"answered": answered, "ours": _OURS}
    chapters = [Chapter("outlook", "The thesis's future work", "outlook.html", pictures, context)]
    if len(answered) < len(QUESTIONS):
        return ReportSection(chapters)
    wanted = ({"model": "migrants", "gust": gust} for gust in _GUSTS_SHOWN)
    cells = list(filter(None, map(results.find_exactly, wanted)))
    caption = (
        "How 25 birds end in still air and in gusts. Each is the lowest-numbered run of its cell's "
        "commonest formation."
    )
    return ReportSection(
        chapters,
        question="What do effort, gusts and height do to the V?",
        answer=[*(f"{question} {answer.short}" for question, _, answer in answered), _OURS],
        opening=Illustration("endings", "Typical endings", caption, partial(typical_of, cells)),
    )
